#include "queue.h"
#include "unity.h"

static queue *q;

void setUp(void) { q = queue_new(); }
void tearDown(void) { queue_free(q); }

void test_empty(void) { TEST_ASSERT_EQUAL_INT(-1, queue_pop(q)); }

void test_order(void) {
    for (int value = 0; value < 9; value++) queue_push(q, value);
    for (int value = 0; value < 9; value++) TEST_ASSERT_EQUAL_INT(value, queue_pop(q));
}
