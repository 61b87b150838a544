// Compiles solution.kt, as its author saved it, into solution.bin.
//
// Usage: java BuildKotlin ENTRY STDLIB_JAR, in the scratch folder and with kotlin-compiler.jar on the
// class path. ENTRY is empty unless the user named one. Repairs keep every line where it was.
import java.io.*;
import java.lang.reflect.Method;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;
import java.util.zip.*;
import org.jetbrains.kotlin.cli.jvm.K2JVMCompiler;

public class BuildKotlin {
    private static final Path SOURCE = Path.of("solution.kt");
    private static final Pattern ERROR = Pattern.compile("(?m)^\\S*solution\\.kt:(\\d+):\\d+: error: (.*)");
    // What a solution can do without: an import, an annotation, or the start of a main or a test.
    private static final Pattern OPTIONAL = Pattern.compile(
            "(?m)^import .*|(@\\w*(Test|Before|After)[^{]*|\\bfun\\s+(main|test)[^{=]*)\\{|@\\w+(\\([^)]*\\))?");

    private static List<MatchResult> compile(String text, String library) throws IOException {
        Files.writeString(SOURCE, text);
        var messages = new ByteArrayOutputStream();
        var status = new K2JVMCompiler().exec(new PrintStream(messages, true, StandardCharsets.UTF_8),
                "-nowarn", "-no-stdlib", "-no-reflect", "-Xdisable-default-scripting-plugin",
                "-cp", library, "-d", "solution.jar", SOURCE.toString());
        String printed = messages.toString(StandardCharsets.UTF_8);
        var errors = ERROR.matcher(printed).results().collect(Collectors.toList());
        if (status.getCode() != 0 && errors.isEmpty()) {
            fail("does not compile\n" + printed);
        }
        return errors;
    }

    private static long lineAt(String text, int position) {
        return 1 + text.chars().limit(position).filter(each -> each == '\n').count();
    }

    // The text without the optional parts that have errors.
    private static String pruned(String text, List<MatchResult> errors) {
        var kept = new StringBuilder(text);
        OPTIONAL.matcher(text).results().forEach(part -> {
            int end = part.end();
            for (int depth = part.group().endsWith("{") ? 1 : 0; depth > 0 && end < text.length(); end++) {
                depth += (text.charAt(end) == '{' ? 1 : 0) - (text.charAt(end) == '}' ? 1 : 0);
            }
            long first = lineAt(text, part.start());
            long last = lineAt(text, end);
            if (errors.stream().mapToInt(each -> Integer.parseInt(each.group(1)))
                    .anyMatch(line -> first <= line && line <= last)) {
                kept.replace(part.start(), end, text.substring(part.start(), end).replaceAll("[^\\n]", " "));
            }
        });
        return kept.toString();
    }

    private static Map<String, byte[]> readClasses() throws IOException {
        Map<String, byte[]> classes = new TreeMap<>();
        try (var jar = new ZipInputStream(new FileInputStream("solution.jar"))) {
            for (var entry = jar.getNextEntry(); entry != null; entry = jar.getNextEntry()) {
                if (entry.getName().endsWith(".class")) {
                    classes.put(entry.getName().replaceAll("\\.class$", "").replace('/', '.'), jar.readAllBytes());
                }
            }
        }
        return classes;
    }

    // A local function is compiled to OUTER$NAME.
    private static String nameOf(Method method) {
        return method.getName().replaceAll(".*\\$", "");
    }

    private static Method entryOf(Set<String> classes, String named) throws IOException, ClassNotFoundException {
        var loader = new URLClassLoader(new URL[] {Path.of("solution.jar").toUri().toURL()});
        List<Method> candidates = new ArrayList<>();
        for (String name : classes) {
            Stream.of(loader.loadClass(name).getDeclaredMethods())
                    .filter(each -> Arrays.equals(each.getParameterTypes(), new Class<?>[] {int[][].class, int[][].class}))
                    .filter(each -> !each.isSynthetic() && each.getReturnType() == boolean.class)
                    .forEach(candidates::add);
        }
        String wanted = named.isEmpty() ? "solution" : named;
        for (Method each : candidates) {
            if (("." + each.getDeclaringClass().getName() + "." + nameOf(each)).endsWith("." + wanted)) {
                return each;
            }
        }
        if (candidates.size() != 1 || !named.isEmpty()) {
            String names = candidates.stream().map(BuildKotlin::nameOf).sorted().collect(Collectors.joining(", "));
            fail("no entry point: expected fun " + wanted + "(key: Array<IntArray>, lock: Array<IntArray>): Boolean"
                    + (names.isEmpty() ? "" : "\nPick one of these with --entry NAME: " + names));
        }
        System.out.println("remark No function is named solution, so " + nameOf(candidates.get(0)) + " was called.");
        return candidates.get(0);
    }

    private static void fail(String message) {
        System.out.println(message);
        System.exit(1);
    }

    public static void main(String[] args) throws IOException, ClassNotFoundException {
        String text = Files.readString(SOURCE);
        var errors = compile(text, args[1]);
        while (!pruned(text, errors).equals(text)) {
            text = pruned(text, errors);
            errors = compile(text, args[1]);
        }
        if (!errors.isEmpty()) {
            fail(errors.stream().limit(5).map(each -> "./solution.kt:" + each.group(1) + ": " + each.group(2))
                    .collect(Collectors.joining("\n", "does not compile\n", "")));
        }
        var classes = readClasses();
        Method entry = entryOf(classes.keySet(), args[0]);
        String owner = entry.getDeclaringClass().getSimpleName(); // a file's own functions are in FILEKt
        System.out.println("entry " + (owner.equals("SolutionKt") ? "" : owner + ".") + nameOf(entry));
        Serve.writeClasses("Kotlin " + kotlin.KotlinVersion.CURRENT,
                entry.getDeclaringClass().getName(), entry.getName(), false, classes);
        System.exit(0); // whatever threads the compiler has left
    }
}
