#pragma once

typedef struct queue queue;

queue *queue_new(void);
void queue_push(queue *q, int value);
// Gives -1 if the queue is empty.
int queue_pop(queue *q);
void queue_free(queue *q);
