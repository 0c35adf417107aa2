package dev.weir.kafka.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.kafka.stored.Origin;
import dev.weir.pipeline.Element;
import dev.weir.pipeline.Position;
import dev.weir.pipeline.Verdict;
import dev.weir.plan.Dedup;
import dev.weir.row.FlatRows;
import dev.weir.row.Utf8;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.Test;

class PackedRunTest {
    private static final byte[] MESSAGE = "first\nsecond\nthird\nfourth\nfifth".getBytes(UTF_8);
    private static final Origin ORIGIN = new Origin(new TopicPartition("in", 2), 40, 7, null, new Header[0]);

    private final HeldRowPool pool = new HeldRowPool(1);
    private final HeldMessages run = new HeldMessages();

    @Test
    void eachRowComesBackWithItsRecordAndItsVerdict() {
        Position earlier = position(3);
        Position elsewhere = position(4);
        hold(0, 5);
        HeldRow judged = hold(6, 6);
        judged.verdict = Verdict.DUPLICATE;
        judged.original = earlier;
        hold(13, 5).kind = HeldRow.Kind.TOMBSTONE;
        hold(19, 6).element = new Element(null, 1, 2);
        hold(26, 5);
        List<String> before = run.rows.stream().map(PackedRunTest::describe).toList();

        run.pack(new FlatRows.Builder(), pool);
        run.answer(4, Verdict.EXPIRED, null);
        run.answer(0, Verdict.KEEP, null);
        assertThat(run.isAnswered()).isFalse();
        run.answer(3, Verdict.DUPLICATE, elsewhere);
        assertThat(run.isAnswered()).isTrue();
        run.unpack(pool);

        assertThat(run.rows).map(PackedRunTest::describe).isEqualTo(before);
        assertThat(run.rows)
                .map(row -> row.verdict)
                .containsExactly(Verdict.KEEP, Verdict.DUPLICATE, null, Verdict.DUPLICATE, Verdict.EXPIRED);
        assertThat(run.rows).map(row -> row.original).containsExactly(null, earlier, null, elsewhere, null);
    }

    @Test
    void aPackedRunStillCountsItsMessages() {
        run.bytes = MESSAGE.length;
        for (int i = 0; i < 100; i++) {
            HeldRow row = hold(0, 5);
            row.valueBytes = row.row.estimatedBytes();
            run.bytes += row.valueBytes + HeldRow.OWN_BYTES;
        }
        long unpacked = run.bytes;

        run.pack(new FlatRows.Builder(), pool);

        assertThat(run.bytes).isBetween(MESSAGE.length + 100L * 100, unpacked * 2 / 3);
    }

    @Test
    void aRowThatIsLeftWholeLetsGoOfItsKey() {
        HeldRow exploded = hold(0, 5);
        exploded.element = new Element(null, 0, 1);
        exploded.query.setKey(new byte[4000], 0, 4000);

        run.pack(new FlatRows.Builder(), pool);

        assertThat(exploded.query.bytes()).isEmpty();
    }

    private HeldRow hold(int offset, int length) {
        HeldRow row = pool.take();
        row.origin = ORIGIN;
        row.recordPlace = run.rows.size();
        row.setSource(MESSAGE, offset, length);
        row.row.setObject(0, new Utf8(MESSAGE, offset, length));
        row.query.set(1000L + offset, Dedup.Nulls.EQUAL, false).position().set(9, ORIGIN.offset(), row.recordPlace);
        run.rows.add(row);
        return row;
    }

    private static Position position(long offset) {
        Position position = new Position();
        position.set(8, offset, 0);
        return position;
    }

    /** All that a reject, a duplicate or an output takes from a row. */
    private static String describe(HeldRow row) {
        return row.kind + " " + row.row.getUtf8(0) + " " + new String(row.sourceBytes(), UTF_8) + " " + row.origin + " "
                + row.element + " " + row.recordPlace + " " + row.query.time() + " "
                + row.query.position().source();
    }
}
