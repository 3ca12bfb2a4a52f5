#include "queue.h"
#include <stdlib.h>

struct queue {
    int *items;
    int first, count, room;
};

queue *queue_new(void) { return calloc(1, sizeof(queue)); }

void queue_push(queue *q, int value) {
    if (q->count == 0 || q->count > q->room) q->items = realloc(q->items, (q->room += 4) * sizeof(int));
    q->items[q->count++] = value;
}

int queue_pop(queue *q) { return q->first < q->count ? q->items[q->first++] : -1; }

void queue_free(queue *q) {
    free(q->items);
    free(q);
}
