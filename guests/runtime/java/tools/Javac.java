import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.SourceVersion;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Runs javac on files of any name. The arguments are javac's options, then "--", then the files. */
final class Javac {
    private Javac() {}

    public static void main(String[] arguments) throws URISyntaxException {
        List<String> all = List.of(arguments);
        int split = all.indexOf("--");
        List<Source> sources = new ArrayList<>();
        for (String name : all.subList(split + 1, all.size())) {
            sources.add(new Source(name));
        }
        var task = ToolProvider.getSystemJavaCompiler().getTask(null, null, null, all.subList(0, split), null, sources);
        // javac's own code for a rejected source is 1, which the launcher gives for its failures too.
        System.exit(task.call() ? 0 : 65);
    }

    private static final class Source extends SimpleJavaFileObject {
        private final String name;

        Source(String name) throws URISyntaxException {
            super(new URI("file", null, "/" + asClassName(name) + ".java", null), Kind.SOURCE);
            this.name = name;
        }

        /** A source without a class is given one that is named after its file. */
        private static String asClassName(String file) {
            String stem = Path.of(file).getFileName().toString().replaceFirst("\\.[^.]*$", "");
            String name = stem.replaceAll("[^\\p{javaJavaIdentifierPart}]", "_");
            return SourceVersion.isName(name) ? name : "_" + name;
        }

        @Override
        public String getName() {
            return name.replaceFirst("^\\./", "");
        }

        /** A public class need not be in a file of its own name. */
        @Override
        public boolean isNameCompatible(String simpleName, JavaFileObject.Kind kind) {
            return !simpleName.contains("-") || name.endsWith(simpleName + ".java");
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            return Files.readString(Path.of(name));
        }
    }
}
