package fuelgauge.testing;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Carries out one test or one call, and writes the file that {@code toolchain/testing/outcome.rs} reads. */
public final class Harness {
    private static final String TOKEN = "/.fuelgauge-token";
    private static final List<String> LIBRARIES =
            List.of("java.", "jdk.", "sun.", "fuelgauge.", "org.junit.", "org.assertj.", "org.hamcrest.");

    /** It is given the token, and gives what was returned as JSON, or else nothing. */
    public interface Work {
        String run(String token) throws Throwable;
    }

    private Harness() {}

    public static void run(List<String> teachersFiles, Work work) throws IOException {
        String token;
        try (var file = new FileInputStream(TOKEN)) {
            token = new String(file.readAllBytes(), StandardCharsets.UTF_8);
        }
        new FileOutputStream(TOKEN).close();
        String[] fields;
        try {
            fields = new String[] {"passed", "", "", "", "", work.run(token), ""};
        } catch (Throwable thrown) {
            fields = describe(cause(thrown), teachersFiles);
        }
        try (var file = new FileOutputStream("/.fuelgauge-outcome")) {
            file.write((token + "\0").getBytes(StandardCharsets.UTF_8));
            for (String field : fields) {
                file.write((field.replace("\0", "\\0") + "\0").getBytes(StandardCharsets.UTF_8));
            }
        }
        System.out.flush();
        // A thread that the submission has left running would keep the run alive.
        System.exit(fields[0].equals("passed") ? 0 : 1);
    }

    public static Throwable cause(Throwable thrown) {
        boolean isWrapper =
                thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError;
        return isWrapper && thrown.getCause() != null ? cause(thrown.getCause()) : thrown;
    }

    private static String[] describe(Throwable thrown, List<String> teachersFiles) {
        String inTest = "";
        String inSubmission = "";
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getLineNumber() <= 0 || frame.getClassName().equals("FuelgaugeMain") || isOfLibrary(frame)) {
                continue;
            }
            String place = frame.getFileName() + ":" + frame.getLineNumber();
            if (teachersFiles.contains(frame.getFileName())) {
                inTest = inTest.isEmpty() ? place : inTest;
            } else {
                inSubmission = inSubmission.isEmpty() ? place : inSubmission;
            }
        }
        String message = thrown.getMessage() == null ? "" : thrown.getMessage();
        if (thrown instanceof Checks.Mismatch mismatch) {
            return new String[] {"failed", inTest, "", "expected first", mismatch.expected, mismatch.got, message};
        }
        if (thrown instanceof AssertionError && inSubmission.isEmpty()) {
            return new String[] {"failed", inTest, "", "", "", "", message};
        }
        thrown.printStackTrace();
        return new String[] {"error", inTest, inSubmission, "", "", "", thrown.toString()};
    }

    private static boolean isOfLibrary(StackTraceElement frame) {
        for (String start : LIBRARIES) {
            if (frame.getClassName().startsWith(start)) {
                return true;
            }
        }
        return false;
    }
}
