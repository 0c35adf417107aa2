package dev.weir.kafka.task;

import java.util.ArrayDeque;
import java.util.Deque;

/** Rows to be used again, so that holding one allocates nothing. It belongs to one task. */
final class HeldRowPool {
    private static final int MAX_SLOTS = 32 << 10;

    private final int slots;
    private final int capacity;
    private final Deque<HeldRow> free = new ArrayDeque<>();

    HeldRowPool(int slots) {
        this.slots = slots;
        this.capacity = Math.min(2 * HeldMessages.MAX_ROWS, 1 + MAX_SLOTS / Math.max(1, slots));
    }

    HeldRow take() {
        HeldRow row = free.pollLast();
        return row != null ? row : new HeldRow(slots);
    }

    void giveBack(HeldRow row) {
        if (free.size() < capacity) {
            row.clear();
            free.add(row);
        }
    }
}
