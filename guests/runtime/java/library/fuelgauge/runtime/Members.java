package fuelgauge.runtime;

import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;

/** A class's fields or its methods, as the method that the compiler wrote for it describes them. */
public final class Members {
    /** The class's own annotations. */
    public final List<Annotation> annotations = new ArrayList<>();
    public final List<Entry> entries = new ArrayList<>();

    /** The place is a field's offset, or the place in the table of what calls a method. */
    public record Entry(Class<?> owner, String name, Class<?> type, Class<?>[] parameters, int modifiers, int place,
            List<Annotation> annotations) {}

    private final Class<?> owner;

    private Members(Class<?> owner) {
        this.owner = owner;
    }

    /** The word of the class that describes them is Types.DESCRIBE_FIELDS or Types.DESCRIBE_METHODS. */
    public static Members of(Class<?> owner, int word) {
        Members members = new Members(owner);
        if (Types.word(owner, word) != 0) {
            Memory.call(Types.word(owner, word), members);
        } else if (owner != Object.class && owner != Record.class && !owner.isArray() && !owner.isPrimitive()) {
            throw Faults.unavailable("reflection on " + owner.getName());
        }
        return members;
    }

    /** It is null if the class has no such field of its own. */
    public static Entry field(Class<?> owner, String name) {
        for (Entry field : of(owner, Types.DESCRIBE_FIELDS).entries) {
            if (field.name().equals(name)) {
                return field;
            }
        }
        return null;
    }

    void addField(String name, Class<?> type, int modifiers, int offset) {
        addMethod(name, type, null, modifiers, offset);
    }

    void addMethod(String name, Class<?> result, Class<?>[] parameters, int modifiers, int invoker) {
        entries.add(new Entry(owner, name, result, parameters, modifiers, invoker, new ArrayList<>()));
    }

    void annotate(Annotation annotation) {
        (entries.isEmpty() ? annotations : entries.getLast().annotations()).add(annotation);
    }
}
