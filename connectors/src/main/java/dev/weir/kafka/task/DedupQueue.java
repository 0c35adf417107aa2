package dev.weir.kafka.task;

import static java.util.Objects.requireNonNull;

import dev.weir.kafka.stored.Origin;
import dev.weir.kafka.stored.Replayed;
import dev.weir.pipeline.Deduplicator;
import dev.weir.pipeline.Ledger;
import dev.weir.row.ByteWriter;
import dev.weir.row.Row;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Rows on their way through the dedup step, in order. Gathering a few hundred lets each dedup task be locked once for
 * its share of them, and fetch their places in its index together. It belongs to one task.
 */
final class DedupQueue {
    private static final int MAX_ROWS = 256;
    private static final int MAX_SLOTS = 16 << 10;
    private static final int MAX_KEY_BYTES = 256 << 10;

    /** A waiting row. Its task is null once it has its verdict. */
    private static final class Entry {
        final Row row;

        @Nullable
        DedupTask task;

        @Nullable
        Origin origin;

        @Nullable
        Replayed replayed;

        int keyOffset;
        int keyLength;
        long time;
        boolean hasNull;
        Deduplicator.Verdict verdict = Deduplicator.Verdict.DUPLICATE;

        Entry(int slots) {
            row = new Row(slots);
        }
    }

    private final Finisher finisher;
    private final Entry[] entries;
    private final ByteWriter keys = new ByteWriter();
    private int size;

    DedupQueue(Program program, Finisher finisher) {
        int slots = program.head().schema().size();
        this.finisher = finisher;
        this.entries = new Entry[Math.min(MAX_ROWS, 1 + MAX_SLOTS / slots)];
        Arrays.setAll(entries, unused -> new Entry(slots));
    }

    /** Its outcome is counted in {@code ledger} by the next {@link #flush} at the latest. */
    void add(DedupTask task, RowKey key, Row row, Origin origin, @Nullable Replayed replayed, Ledger ledger) {
        Entry entry = entries[size++];
        entry.row.setFrom(0, row, 0, entry.row.size());
        entry.task = task;
        entry.origin = origin;
        entry.replayed = replayed;
        entry.keyOffset = keys.size();
        key.writeTo(keys);
        entry.keyLength = keys.size() - entry.keyOffset;
        entry.time = key.time();
        entry.hasNull = key.hasNull();
        if (size == entries.length || keys.size() >= MAX_KEY_BYTES) {
            flush(ledger);
        }
    }

    void flush(Ledger ledger) {
        for (int i = 0; i < size; i++) {
            DedupTask task = entries[i].task;
            if (task != null) {
                int first = i;
                task.withKeys(deduplicator -> judge(task, first, deduplicator));
            }
        }
        for (int i = 0; i < size; i++) {
            Entry entry = entries[i];
            ledger.count(finisher.finish(
                    entry.verdict, entry.row, entry.time, requireNonNull(entry.origin), entry.replayed != null));
            entry.row.clear();
            entry.origin = null;
        }
        size = 0;
        keys.clear();
    }

    private void judge(DedupTask task, int first, Deduplicator deduplicator) {
        for (int i = first; i < size; i++) {
            Entry entry = entries[i];
            if (entry.task == task) {
                deduplicator.expect(keys.array(), entry.keyOffset, entry.keyLength, entry.time);
            }
        }
        for (int i = first; i < size; i++) {
            Entry entry = entries[i];
            if (entry.task == task) {
                entry.task = null;
                entry.verdict =
                        deduplicator.check(keys.array(), entry.keyOffset, entry.keyLength, entry.time, entry.hasNull);
                if (entry.verdict == Deduplicator.Verdict.EXPIRED
                        && entry.replayed != null
                        && entry.replayed.allowLate()) {
                    entry.verdict = Deduplicator.Verdict.KEEP;
                }
            }
        }
    }
}
