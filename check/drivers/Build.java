// Compiles solution.java, as its author saved it, into solution.bin.
//
// Classes never become files, so any class name works in any file under any locale. Repairs keep
// every line where it was. Usage: java Build ENTRY, in the scratch folder; ENTRY is
// empty unless the user named one.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;
import javax.tools.*;

public class Build {
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    private static final Pattern PACKAGE = Pattern.compile("\\bpackage\\s+[^\\s;]+\\s*;");
    private static final Pattern IMPORT = Pattern.compile("(?m)^\\s*(import\\s[^;]+;[ \\t]*)+");
    private static final Pattern CLASS = Pattern.compile("(?m)^(public |final )*class\\s");
    private static final String USUAL_IMPORTS =
            "import java.util.*; import java.util.stream.*; import java.io.*; ";
    private static final String SIGNATURE = "boolean solution(int[][] key, int[][] lock)";

    private static String wanted = "solution";

    private static class Candidate {
        final String owner;
        final String name;
        final boolean lockFirst; // the judge passes the key first, but only to a `solution`

        Candidate(String owner, String name, String parameters) {
            this.lockFirst = !name.equals("solution") && parameters.matches("(?i)[^,]*lock[^,]*,.*key.*");
            this.owner = owner;
            this.name = name;
        }
    }

    // One run of the compiler over one text.
    private static class Attempt {
        final String text;
        final Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
        final DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        final List<Candidate> candidates = new ArrayList<>();
        final Set<String> helpers = new HashSet<>();
        final List<long[]> optional = new ArrayList<>(); // spans that the solution can do without
        final boolean parses;

        Attempt(String text) throws IOException {
            this.text = text;
            var options = List.of("-proc:none", "-nowarn", "-Xmaxerrs", "1000", "-sourcepath", "", "-cp", ".");
            var task = (JavacTask) COMPILER.getTask(
                    new StringWriter(), memory(), diagnostics, options, null, List.of(source()));
            CompilationUnitTree unit = task.parse().iterator().next();
            parses = errors().isEmpty() && unit.getTypeDecls().stream().noneMatch(this::isImplicit);
            if (parses) {
                survey(unit, Trees.instance(task).getSourcePositions());
                task.generate();
            }
        }

        // From Java 25 on, bare methods parse as a class that is named after the file.
        boolean isImplicit(Tree type) {
            return type instanceof ClassTree
                    && ((ClassTree) type).getSimpleName().toString().matches("solution|")
                    && !Pattern.compile("\\bclass\\s+solution\\b").matcher(text).find();
        }

        JavaFileObject source() {
            URI uri = URI.create("string:///solution.java");
            return new SimpleJavaFileObject(uri, JavaFileObject.Kind.SOURCE) {
                @Override
                public CharSequence getCharContent(boolean lenient) {
                    return text;
                }

                @Override
                public boolean isNameCompatible(String name, Kind kind) {
                    return !name.endsWith("-info");
                }
            };
        }

        JavaFileManager memory() {
            var files = COMPILER.getStandardFileManager(null, null, null);
            return new ForwardingJavaFileManager<JavaFileManager>(files) {
                @Override
                public JavaFileObject getJavaFileForOutput(
                        Location place, String name, JavaFileObject.Kind kind, FileObject from) {
                    return new SimpleJavaFileObject(URI.create("bytes:///class"), kind) {
                        @Override
                        public OutputStream openOutputStream() {
                            return classes.computeIfAbsent(name, key -> new ByteArrayOutputStream());
                        }
                    };
                }
            };
        }

        void survey(CompilationUnitTree unit, SourcePositions at) {
            new TreeScanner<Void, String>() {
                String caller = "";

                void allow(Tree tree) {
                    optional.add(new long[] {
                        at.getStartPosition(unit, tree), at.getEndPosition(unit, tree)});
                }

                @Override
                public Void visitImport(ImportTree tree, String owner) {
                    allow(tree);
                    return null;
                }

                @Override
                public Void visitAnnotation(AnnotationTree tree, String owner) {
                    allow(tree);
                    return null;
                }

                @Override
                public Void visitClass(ClassTree tree, String outer) {
                    return super.visitClass(tree, (outer == null ? "" : outer + "$") + tree.getSimpleName());
                }

                @Override
                public Void visitMethod(MethodTree tree, String owner) {
                    String name = tree.getName().toString();
                    boolean takesGrids = tree.getParameters().size() == 2
                            && tree.getParameters().stream()
                                    .allMatch(each -> each.getType().toString().equals("int[][]"));
                    boolean answers = String.valueOf(tree.getReturnType()).equalsIgnoreCase("boolean");
                    boolean isTest = name.equals("main") || name.startsWith("test")
                            || tree.getModifiers().toString().matches("(?s).*@\\S*(Test|Before|After).*");
                    if (takesGrids && tree.getBody() != null && (answers || name.equals("solution") || name.equals(wanted))) {
                        candidates.add(new Candidate(owner, name, tree.getParameters().toString()));
                    } else if (isTest) {
                        allow(tree);
                    }
                    caller = isTest && !takesGrids ? "" : name;
                    return super.visitMethod(tree, owner);
                }

                @Override
                public Void visitMethodInvocation(MethodInvocationTree tree, String owner) {
                    String callee = tree.getMethodSelect().toString().replaceAll("(?s).*\\.", "");
                    if (!caller.isEmpty() && !caller.equals(callee)) {
                        helpers.add(callee);
                    }
                    return super.visitMethodInvocation(tree, owner);
                }
            }.scan(unit, null);
        }

        List<Diagnostic<? extends JavaFileObject>> errors() {
            return diagnostics.getDiagnostics().stream()
                    .filter(each -> each.getKind() == Diagnostic.Kind.ERROR)
                    .collect(Collectors.toList());
        }

        // The text without the imports, annotations and tests that name what is not here.
        String pruned() {
            char[] kept = text.toCharArray();
            for (var error : errors()) {
                boolean isMissing = error.getCode().matches(".*(cant.resolve|doesnt.exist|not.visible).*");
                for (long[] span : optional) {
                    if (isMissing && span[0] <= error.getPosition() && error.getPosition() < span[1]) {
                        for (int i = (int) span[0]; i < span[1]; i++) {
                            kept[i] = kept[i] == '\n' ? '\n' : ' ';
                        }
                    }
                }
            }
            return new String(kept);
        }
    }

    private static String inClass(String text) {
        int start = IMPORT.matcher(text).results().mapToInt(MatchResult::end).max().orElse(0);
        return text.substring(0, start) + "class BareMethods { " + text.substring(start) + "\n}";
    }

    private static Attempt compile(String saved) throws IOException {
        String text = PACKAGE.matcher(saved).replaceAll(found -> found.group().replaceAll(".", " "));
        Attempt attempt = new Attempt(text);
        if (!attempt.parses) {
            Attempt wrapped = new Attempt(inClass(text));
            attempt = wrapped.parses || !CLASS.matcher(text).find() ? wrapped : attempt;
        }
        if (attempt.parses && !attempt.errors().isEmpty()) {
            attempt = new Attempt(USUAL_IMPORTS + attempt.text);
        }
        while (!attempt.pruned().equals(attempt.text)) {
            attempt = new Attempt(attempt.pruned());
        }
        return attempt;
    }

    // The method of the wanted name; else the only one of that signature that no other calls.
    private static Candidate entryOf(Attempt attempt, boolean mayGuess) {
        var named = attempt.candidates.stream()
                .filter(each -> ("." + each.owner.replace('$', '.') + "." + each.name).endsWith("." + wanted))
                .min(Comparator.comparing(each -> !each.owner.matches("(.*\\$)?Solution")));
        if (named.isPresent()) {
            return named.get();
        }
        var others = new ArrayList<>(attempt.candidates);
        others.removeIf(each -> attempt.helpers.contains(each.name));
        if (others.size() != 1 || !mayGuess) {
            String names = others.stream().map(each -> each.name).collect(Collectors.joining(", "));
            fail("no entry point: expected " + SIGNATURE.replace("solution", wanted)
                    + (others.isEmpty() ? "" : "\nPick one of these with --entry NAME: " + names));
        }
        System.out.println("remark No method is named solution, so " + others.get(0).name + " was called.");
        return others.get(0);
    }

    private static void fail(String message) {
        System.out.println(message);
        System.exit(1);
    }

    public static void main(String[] args) throws IOException {
        wanted = args[0].isEmpty() ? wanted : args[0];
        Attempt attempt = compile(Files.readString(Path.of("solution.java")));
        if (!attempt.errors().isEmpty()) {
            fail(attempt.errors().stream().limit(5)
                    .map(each -> "./solution.java:" + each.getLineNumber() + ": " + each.getMessage(Locale.ROOT))
                    .collect(Collectors.joining("\n", "does not compile\n", "")));
        }
        Candidate entry = entryOf(attempt, args[0].isEmpty());
        System.out.println("entry " + entry.owner.replaceAll(".*\\$", "") + "." + entry.name);
        Map<String, byte[]> classes = new TreeMap<>();
        attempt.classes.forEach((name, code) -> classes.put(name, code.toByteArray()));
        Serve.writeClasses("", entry.owner, entry.name, entry.lockFirst, classes);
    }
}
