// Serves puzzles to a solution that Build.java or BuildKotlin.java has compiled.
// ../process/server.h has the protocol.
//
// Usage: java Serve PUZZLES ANSWERS MODE ROUNDS, in the folder that holds solution.bin.
import java.io.*;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

public class Serve {
    private static final Map<String, byte[]> classes = new HashMap<>();
    private static String compiler;
    private static String ownerName;
    private static String methodName;
    private static boolean lockFirst;

    // Each loader has its own copy of the solution's classes, and so of their static fields.
    private static class Loader extends ClassLoader {
        Loader() {
            super(ClassLoader.getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] code = classes.get(name);
            if (code == null && name.startsWith("kotlin.")) {
                return Class.forName(name);
            }
            if (code == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, code, 0, code.length);
        }
    }

    // For the builders. `compiler` is empty for Java's own, and `owner` is the entry point's class.
    static void writeClasses(String compiler, String owner, String method, boolean lockFirst, Map<String, byte[]> code)
            throws IOException {
        try (var out = new DataOutputStream(new FileOutputStream("solution.bin"))) {
            out.writeUTF(compiler);
            out.writeUTF(owner);
            out.writeUTF(method);
            out.writeBoolean(lockFirst);
            out.writeInt(code.size());
            for (var each : code.entrySet()) {
                out.writeUTF(each.getKey());
                out.writeInt(each.getValue().length);
                out.write(each.getValue());
            }
        }
    }

    private static void readClasses() throws IOException {
        try (var in = new DataInputStream(new FileInputStream("solution.bin"))) {
            compiler = in.readUTF();
            ownerName = in.readUTF();
            methodName = in.readUTF();
            lockFirst = in.readBoolean();
            for (int left = in.readInt(); left > 0; left--) {
                classes.put(in.readUTF(), in.readNBytes(in.readInt()));
            }
        }
    }

    private static Method load() throws ReflectiveOperationException {
        Class<?> owner = new Loader().loadClass(ownerName);
        Method entry = owner.getDeclaredMethod(methodName, int[][].class, int[][].class);
        entry.setAccessible(true);
        return entry;
    }

    // By its shortest constructor, with zeros for arguments; an inner class gets an outer object.
    private static Object instance(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> shortest = type.getDeclaredConstructors()[0];
        for (Constructor<?> other : type.getDeclaredConstructors()) {
            shortest = other.getParameterCount() < shortest.getParameterCount() ? other : shortest;
        }
        Class<?>[] types = shortest.getParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            boolean isOuter = types[i] == type.getEnclosingClass();
            arguments[i] = isOuter ? instance(types[i]) : Array.get(Array.newInstance(types[i], 1), 0);
        }
        shortest.setAccessible(true);
        return shortest.newInstance(arguments);
    }

    private static int[][] grid(String digits) {
        int size = (int) Math.sqrt(digits.length());
        int[][] rows = new int[size][size];
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                rows[row][column] = digits.charAt(row * size + column) - '0';
            }
        }
        return rows;
    }

    private static String describe(Throwable error) {
        while (error instanceof InvocationTargetException
                || error instanceof ExceptionInInitializerError && error.getCause() != null) {
            error = error.getCause();
        }
        var text = new StringBuilder(error.toString());
        int shown = 0;
        for (StackTraceElement frame : error.getStackTrace()) {
            if (classes.containsKey(frame.getClassName()) && shown++ < 4) {
                text.append("\n  at ./solution." + (compiler.isEmpty() ? "java:" : "kt:")).append(frame.getLineNumber());
                text.append(" in ").append(frame.getMethodName());
            }
        }
        return text.toString();
    }

    private static String answer(Method entry, String line) {
        String[] grids = line.split(" ");
        try {
            boolean isStatic = Modifier.isStatic(entry.getModifiers());
            Object self = isStatic ? null : instance(entry.getDeclaringClass());
            String value = String.valueOf(entry.invoke(self, grid(grids[lockFirst ? 1 : 0]), grid(grids[lockFirst ? 0 : 1])));
            if (value.equals("true") || value.equals("1")) {
                return "true";
            }
            return value.equals("false") || value.equals("0") ? "false" : "other " + value;
        } catch (ReflectiveOperationException | LinkageError | VirtualMachineError error) {
            return "crash " + describe(error);
        }
    }

    private static void say(OutputStream answers, String text) throws IOException {
        answers.write(text.replace('\n', '\013').concat("\n").getBytes(StandardCharsets.UTF_8));
    }

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        var puzzles = new BufferedReader(new FileReader(args[0]));
        var answers = new FileOutputStream(args[1]);
        boolean isolated = args[2].equals("isolated");
        long rounds = Long.parseLong(args[3]);
        // A system call for each print would cost a talkative solution most of its puzzles.
        System.setOut(new PrintStream(new BufferedOutputStream(System.out, 1 << 16)));
        readClasses();
        say(answers, "runtime " + (compiler.isEmpty() ? "" : compiler + " on ") + "Java " + System.getProperty("java.version"));
        Method shared = load();
        say(answers, "ready");
        List<String> batch = new ArrayList<>();
        for (String line = puzzles.readLine(); line != null; line = puzzles.readLine()) {
            say(answers, answer(isolated ? load() : shared, line));
            if (rounds > 1) {
                batch.add(line);
            }
        }
        for (long round = 1; round < rounds; round++) {
            for (String line : batch) {
                say(answers, answer(isolated ? load() : shared, line));
            }
        }
        Runtime.getRuntime().halt(0); // whatever threads the solution has started
    }
}
