package dev.weir.kafka.task;

import static java.util.Objects.requireNonNull;

import dev.weir.kafka.stored.Origin;
import dev.weir.pipeline.Position;
import dev.weir.pipeline.Verdict;
import dev.weir.plan.Dedup;
import dev.weir.row.FlatRows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Held rows that wait for another worker, in a few arrays. That wait outlasts collections of the young generation, and
 * as objects the rows would keep the collector as busy as they keep their task.
 */
final class PackedRun {
    /** A row's origin, its places in the arrays, and its question's in a {@link QuestionPack}. */
    private static final int ROW_BYTES = 160;

    /** The arrays' own headers and the run's other objects, which matter where records come one at a time. */
    private static final int RUN_BYTES = 768;

    /** Of a row's {@link #numbers}. */
    private static final int SOURCE = 0;

    private static final int PLACE = 1;
    private static final int TIME = 2;
    private static final int SPAN = 3;
    private static final int NUMBERS = 4;

    /** The rows that stay as they are: failures, tombstones, and those of a generator, which share their values. */
    private final @Nullable HeldRow[] leftWhole;

    private final @Nullable Origin[] origins;
    private final byte[] @Nullable [] sources;
    private final long[] numbers;
    private final @Nullable Verdict[] verdicts;
    private final @Nullable Position[] originals;
    private final FlatRows values;
    private final long savedBytes;
    private int unanswered;

    /** Gives the rows that it packs back to the pool. */
    PackedRun(List<HeldRow> rows, FlatRows.Builder flat, HeldRowPool pool) {
        int count = rows.size();
        leftWhole = new HeldRow[count];
        origins = new Origin[count];
        sources = new byte[count][];
        numbers = new long[NUMBERS * count];
        verdicts = new Verdict[count];
        originals = new Position[count];
        long freed = 0;
        for (int index = 0; index < count; index++) {
            HeldRow row = rows.get(index);
            unanswered += HeldMessages.isWaiting(row) ? 1 : 0;
            if (row.kind != HeldRow.Kind.ROW || row.element != null) {
                // Its question has a copy of the key.
                row.query.clear();
                leftWhole[index] = row;
            } else {
                pack(index, row, flat);
                freed += row.valueBytes + HeldRow.OWN_BYTES - ROW_BYTES;
                pool.giveBack(row);
            }
        }
        values = flat.build();
        savedBytes = freed - values.bytes() - RUN_BYTES;
    }

    private void pack(int index, HeldRow row, FlatRows.Builder flat) {
        int at = NUMBERS * index;
        origins[index] = row.origin;
        sources[index] = row.source;
        numbers[at + SOURCE] = row.query.position().source();
        numbers[at + PLACE] = row.recordPlace;
        numbers[at + TIME] = row.query.time();
        numbers[at + SPAN] = (long) row.sourceOffset << Integer.SIZE | row.sourceLength;
        verdicts[index] = row.verdict;
        originals[index] = row.original;
        flat.add(row.row, row.source);
    }

    /** About how much less heap the rows take than they did. */
    long savedBytes() {
        return savedBytes;
    }

    void answer(int index, Verdict verdict, @Nullable Position original) {
        verdicts[index] = verdict;
        originals[index] = original;
        unanswered--;
    }

    boolean isAnswered() {
        return unanswered == 0;
    }

    /** Adds the rows, with their verdicts, to a list. Their queries have lost their keys. It can be done once. */
    void unpack(List<HeldRow> rows, HeldRowPool pool) {
        for (int index = 0; index < leftWhole.length; index++) {
            HeldRow row = leftWhole[index];
            if (row == null) {
                row = unpack(index, pool.take());
            }
            if (HeldMessages.isWaiting(row)) {
                row.verdict = verdicts[index];
                row.original = originals[index];
            }
            rows.add(row);
        }
    }

    private HeldRow unpack(int index, HeldRow row) {
        int at = NUMBERS * index;
        long span = numbers[at + SPAN];
        row.kind = HeldRow.Kind.ROW;
        row.origin = requireNonNull(origins[index]);
        row.recordPlace = numbers[at + PLACE];
        row.query.position().set(numbers[at + SOURCE], row.origin.offset(), row.recordPlace);
        row.query.set(numbers[at + TIME], Dedup.Nulls.EQUAL, false);
        row.setSource(requireNonNull(sources[index]), (int) (span >>> Integer.SIZE), (int) span);
        values.readNext(row.row, row.source);
        return row;
    }
}
