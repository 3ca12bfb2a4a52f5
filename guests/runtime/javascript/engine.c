// QuickJS, and the one function of ours that needs its private types.

#include "../live_bytes.h"
#include "../quickjs.c"

// What an iterator of a Map or a Set has yet to give, without moving it. The array holds the iterator's kind, which is
// 0 for keys, 1 for values and 2 for both, and then each key and its value.
JSValue preview_iterator(JSContext *context, JSValueConst iterator) {
    JSMapIteratorData *place = JS_VALUE_GET_OBJ(iterator)->u.map_iterator_data;
    JSValue preview = JS_NewArray(context);
    uint32_t length = 0;
    JS_SetPropertyUint32(context, preview, length++, JS_NewInt32(context, place->kind));
    if (JS_IsUndefined(place->obj)) return preview;
    struct list_head *end = &JS_VALUE_GET_OBJ(place->obj)->u.map_state->records;
    for (struct list_head *link = place->cur_record ? place->cur_record->link.next : end->next; link != end; link = link->next) {
        JSMapRecord *record = list_entry(link, JSMapRecord, link);
        if (record->empty) continue;
        JS_SetPropertyUint32(context, preview, length++, JS_DupValue(context, record->key));
        JS_SetPropertyUint32(context, preview, length++, JS_DupValue(context, record->value));
    }
    return preview;
}
