package fuelgauge.runtime;

/** The superclass of the class that the compiler makes for each annotation. */
abstract class AnnotationObject {
    @Override
    public String toString() {
        throw Faults.unavailable("java.lang.annotation.Annotation.toString");
    }

    @Override
    public boolean equals(Object other) {
        if (other != this && other instanceof AnnotationObject) {
            throw Faults.unavailable("java.lang.annotation.Annotation.equals");
        }
        return other == this;
    }

    @Override
    public int hashCode() {
        return 0;
    }
}
