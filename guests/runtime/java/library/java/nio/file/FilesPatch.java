package java.nio.file;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.stream.Stream;

/** The JDK's own way would map the file into memory. */
final class FilesPatch {
    private static native Stream<String> createBufferedReaderLinesStream(BufferedReader reader);

    static Stream<String> lines(Path path, Charset charset) throws IOException {
        return createBufferedReaderLinesStream(Files.newBufferedReader(path, charset));
    }
}
