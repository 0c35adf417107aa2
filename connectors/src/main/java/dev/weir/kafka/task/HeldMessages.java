package dev.weir.kafka.task;

import dev.weir.pipeline.Ledger;
import dev.weir.pipeline.Position;
import dev.weir.pipeline.Selection;
import dev.weir.pipeline.Verdict;
import dev.weir.row.FlatRows;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run of whole messages that are read and not finished. They are finished together, so until then none of them is
 * written or counted.
 */
public final class HeldMessages {
    /** Enough for a lane to be locked once for many keys, and to fetch their places in its index together. */
    static final int MAX_ROWS = 256;

    private static final int MAX_BYTES = 256 << 10;

    /** In order. A record that is filtered has none. The list is empty while the rows are packed. */
    final List<HeldRow> rows = new ArrayList<>();

    final Ledger ledger = new Ledger();
    long bytes;

    /** The first failure that stops a job which doesn't tolerate bad records. */
    @Nullable
    HeldRow firstBad;

    /** In a replay of an exploded row, the only element that is wanted. */
    @Nullable
    Selection selection;

    private @Nullable PackedRun packed;
    private int firstUnanswered;

    public Ledger ledger() {
        return ledger;
    }

    boolean isFull() {
        return ledger.read() >= MAX_ROWS || rows.size() >= MAX_ROWS || bytes >= MAX_BYTES;
    }

    void pack(FlatRows.Builder flat, HeldRowPool pool) {
        packed = new PackedRun(rows, flat, pool);
        bytes -= packed.savedBytes();
        rows.clear();
    }

    /** Brings back the rows, if they are packed. */
    void unpack(HeldRowPool pool) {
        if (packed != null) {
            packed.unpack(rows, pool);
            packed = null;
        }
    }

    /** {@code original} is the kept row that a duplicate is a copy of. */
    void answer(int index, Verdict verdict, @Nullable Position original) {
        if (packed != null) {
            packed.answer(index, verdict, original);
        } else {
            rows.get(index).verdict = verdict;
            rows.get(index).original = original;
        }
    }

    /** Whether every row has its verdict. */
    public boolean isAnswered() {
        if (packed != null) {
            return packed.isAnswered();
        }
        while (firstUnanswered < rows.size() && !isWaiting(rows.get(firstUnanswered))) {
            firstUnanswered++;
        }
        return firstUnanswered == rows.size();
    }

    static boolean isWaiting(HeldRow row) {
        return row.kind == HeldRow.Kind.ROW && row.verdict == null;
    }
}
