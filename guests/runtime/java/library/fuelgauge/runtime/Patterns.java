package fuelgauge.runtime;

/** The tests of a switch on patterns against its constant labels. */
final class Patterns {
    private Patterns() {}

    static boolean isNamed(Object target, String label) {
        return label.equals(target instanceof Enum<?> constant ? constant.name() : target);
    }

    static boolean hasValue(Object target, int label) {
        return target instanceof Number number ? number.intValue() == label
                : target instanceof Character character && character == label;
    }
}
