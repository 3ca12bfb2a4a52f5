class Account {
    private int balance;

    Account(int balance) {
        this.balance = balance;
    }

    void withdraw(int amount) {
        if (amount > balance) {
            throw new IllegalStateException("the balance is too low");
        }
        balance -= amount;
    }

    int balance() {
        return balance;
    }
}
