package dev.weir.kafka.task;

import dev.weir.error.BadRecordException;
import dev.weir.kafka.stored.Origin;
import dev.weir.pipeline.Element;
import dev.weir.pipeline.KeyQuery;
import dev.weir.pipeline.Position;
import dev.weir.pipeline.Verdict;
import dev.weir.row.Row;
import java.util.Arrays;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A record's row between its decoding and its outcome. It is used again for later records. */
public final class HeldRow {
    /** What the record turned out to be. */
    enum Kind {
        ROW,
        TOMBSTONE,
        FAILED
    }

    /** What a held row takes beside its values: itself, its query and its origin. */
    static final int OWN_BYTES = 320;

    private static final Origin NOWHERE = new Origin(new TopicPartition("", 0), 0, -1, null, new Header[0]);
    private static final byte[] NO_BYTES = {};

    final Row row;
    final KeyQuery query = new KeyQuery();
    Kind kind = Kind.ROW;
    Origin origin = NOWHERE;

    /** Its place among the rows of its run, which a {@link LaneClient} sets. */
    int index;

    /** About how much heap its values take, if it has a question. */
    long valueBytes;

    /** The place of its record in the message. That of its query also covers its element. */
    long recordPlace;

    /** What a generator made the row from. Once it has failed, this is the element that failed. */
    @Nullable
    Element element;

    /** Null until the lane has answered. */
    @Nullable
    Verdict verdict;

    /** For a duplicate, the row that was kept, if the job keeps duplicates. */
    @Nullable
    Position original;

    @Nullable
    BadRecordException failure;

    byte[] source = NO_BYTES;
    int sourceOffset;
    int sourceLength;

    HeldRow(int slots) {
        row = new Row(slots);
    }

    void setSource(byte[] bytes, int offset, int length) {
        source = bytes;
        sourceOffset = offset;
        sourceLength = length;
    }

    /** The record's own bytes. */
    byte[] sourceBytes() {
        return sourceLength == source.length
                ? source
                : Arrays.copyOfRange(source, sourceOffset, sourceOffset + sourceLength);
    }

    public @Nullable Element element() {
        return element;
    }

    /** Lets go of the record, which the row's text points into. */
    void clear() {
        row.clear();
        query.clear();
        origin = NOWHERE;
        verdict = null;
        original = null;
        element = null;
        failure = null;
        setSource(NO_BYTES, 0, 0);
    }
}
