import java.util.Arrays;
import org.jetbrains.kotlin.cli.jvm.K2JVMCompiler;

/** Runs kotlinc. The arguments are its options, then "--", then the files. */
final class Kotlinc {
    private Kotlinc() {}

    public static void main(String[] arguments) {
        String[] plain = Arrays.stream(arguments).filter(argument -> !argument.equals("--")).toArray(String[]::new);
        // kotlinc's own code for a rejected source is 1, which the launcher gives for its failures too.
        System.exit(switch (new K2JVMCompiler().exec(System.err, plain)) {
            case OK -> 0;
            case COMPILATION_ERROR -> 65;
            default -> 1;
        });
    }
}
