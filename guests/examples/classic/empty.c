// What the two series start from.
int main(void) {}
