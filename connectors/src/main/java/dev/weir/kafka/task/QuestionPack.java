package dev.weir.kafka.task;

import dev.weir.kafka.stored.ShuffleRecord;
import dev.weir.pipeline.Position;
import dev.weir.pipeline.Verdict;
import dev.weir.row.ByteWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** The questions of one request to a lane. It knows their rows only by their places, so those can be packed meanwhile. */
final class QuestionPack {
    private ByteWriter queries = new ByteWriter();
    private final List<HeldMessages> runs = new ArrayList<>();
    private int[] indexes = new int[8];

    void add(HeldMessages run, HeldRow row) {
        if (runs.size() == indexes.length) {
            indexes = Arrays.copyOf(indexes, 2 * indexes.length);
        }
        indexes[runs.size()] = row.index;
        runs.add(run);
        ShuffleRecord.writeQuery(row.query, queries);
    }

    int bytes() {
        return queries.size();
    }

    /** The pack waits from now on, in case it must be sent again, so it gives up its spare room. */
    byte[] takeQueries() {
        byte[] bytes = queries.toBytes();
        queries = new ByteWriter(bytes.length);
        queries.write(bytes);
        return bytes;
    }

    /** Gives each row its verdict. */
    void deliver(ShuffleRecord.Verdicts answer) {
        Iterator<Position> originals = answer.originals().iterator();
        for (int i = 0; i < runs.size(); i++) {
            Verdict verdict = answer.verdicts().get(i);
            Position original = verdict == Verdict.DUPLICATE && originals.hasNext() ? originals.next() : null;
            runs.get(i).answer(indexes[i], verdict, original);
        }
    }
}
