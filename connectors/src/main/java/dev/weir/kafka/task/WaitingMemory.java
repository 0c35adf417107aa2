package dev.weir.kafka.task;

import java.util.concurrent.atomic.AtomicLong;

/** Bounds the heap that a worker's waiting rows take. Its tasks share one. */
public class WaitingMemory {
    private static final long MAX_BYTES = 96 << 20;

    private final long limit;
    private final AtomicLong used = new AtomicLong();

    public WaitingMemory(long limit) {
        this.limit = limit;
    }

    public static WaitingMemory forThisHeap() {
        return new WaitingMemory(Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / 8));
    }

    public void add(HeldMessages messages) {
        used.addAndGet(messages.bytes);
    }

    public void remove(HeldMessages messages) {
        used.addAndGet(-messages.bytes);
    }

    public boolean isFull() {
        return used.get() >= limit;
    }

    /** Whether the input will soon have to wait, unless answers come quickly. */
    boolean isFilling() {
        return used.get() >= limit / 2;
    }
}
