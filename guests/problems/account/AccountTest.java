import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AccountTest {
    private Account account;

    @BeforeEach
    void open() {
        account = new Account(100);
    }

    @Test
    void withdraws() {
        account.withdraw(30);
        assertEquals(70, account.balance());
    }

    @Test
    void refusesTooMuch() {
        assertThrows(IllegalStateException.class, () -> account.withdraw(101));
    }
}
