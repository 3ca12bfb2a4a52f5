/** When each class is initialized, and what happens if that fails. */
public class Initialization {
    static int note(String what) {
        System.out.println(what);
        return what.length();
    }

    static {
        note("main class");
    }

    interface Plain {
        int VALUE = note("plain interface");
    }

    interface WithBody {
        int OTHER = note("interface with a default method");

        default void act() {}
    }

    static class Parent {
        static int shared = note("parent");
        int field = note("parent's field");

        Parent() {
            greet();
        }

        void greet() {}
    }

    static class Child extends Parent implements Plain, WithBody {
        static final int CONSTANT = 4;
        static final String TEXT = "constant";
        static int own = note("child");
        int late = note("child's field");

        @Override
        void greet() {
            note("late is " + late);
        }
    }

    static class First {
        static int value = Second.value + 1;
    }

    static class Second {
        static int value = First.value + 10;
    }

    static class Broken {
        static int value = 1 / (note("broken") - 6);
    }

    static class Counter {
        static int count = note("counter");

        static void bump(int by) {
            count += by;
        }
    }

    enum Level {
        LOW, HIGH;

        static {
            note("levels");
        }

        Level() {
            note(name());
        }
    }

    public static void main(String[] arguments) {
        note(Child.CONSTANT + Child.TEXT + new Child[1].length + Child.class.getName());
        note("through the child " + Child.shared);
        new Child();
        note("plain " + Child.VALUE);
        note(First.value + " " + Second.value);
        for (int turn = 0; turn < 3; turn++) {
            note("turn " + turn);
            if (turn > 0) {
                Counter.bump(note("argument"));
            }
            try {
                note("value " + Broken.value);
            } catch (ExceptionInInitializerError error) {
                note(error + " " + error.getCause());
            } catch (NoClassDefFoundError error) {
                note(error.toString());
            }
        }
        note(Counter.count + " " + Level.HIGH);
    }
}
