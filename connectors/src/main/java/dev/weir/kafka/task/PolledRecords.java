package dev.weir.kafka.task;

import dev.weir.kafka.stored.Origin;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * What one poll brought from one partition. The records are kept in arrays, since the collector copies whatever waits
 * for its turn, and each of the consumer's own records is five objects.
 */
public final class PolledRecords {
    /** A record's places in the arrays, and the headers of its own arrays. */
    private static final int RECORD_OVERHEAD = 128;

    private static final int NO_EPOCH = -1;

    private final long[] offsets;
    private final long[] timestamps;
    private final int[] leaderEpochs;
    private final byte[] @Nullable [] keys;
    private final byte[] @Nullable [] values;
    private final Header[][] headers;
    private final OffsetAndMetadata next;
    private final boolean more;
    private final long bytes;

    private PolledRecords(List<ConsumerRecord<byte[], byte[]>> records, OffsetAndMetadata next, boolean more) {
        int size = records.size();
        offsets = new long[size];
        timestamps = new long[size];
        leaderEpochs = new int[size];
        keys = new byte[size][];
        values = new byte[size][];
        headers = new Header[size][];
        long total = 0;
        int index = 0;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            set(index, record);
            total += RECORD_OVERHEAD + Origin.bytesOf(keys[index], headers[index]) + record.serializedValueSize();
            index++;
        }
        this.bytes = total;
        this.next = next;
        this.more = more;
    }

    public static PolledRecords of(List<ConsumerRecord<byte[], byte[]>> records, OffsetAndMetadata next, boolean more) {
        return new PolledRecords(records, next, more);
    }

    private void set(int index, ConsumerRecord<byte[], byte[]> record) {
        offsets[index] = record.offset();
        timestamps[index] = record.timestamp();
        leaderEpochs[index] = record.leaderEpoch().orElse(NO_EPOCH);
        keys[index] = record.key();
        values[index] = record.value();
        headers[index] = record.headers().toArray();
    }

    int size() {
        return offsets.length;
    }

    long offset(int index) {
        return offsets[index];
    }

    Optional<Integer> leaderEpoch(int index) {
        return leaderEpochs[index] == NO_EPOCH ? Optional.empty() : Optional.of(leaderEpochs[index]);
    }

    Origin origin(TopicPartition source, int index) {
        return new Origin(source, offsets[index], timestamps[index], keys[index], headers[index]);
    }

    /** Null for a tombstone. */
    byte @Nullable [] value(int index) {
        return values[index];
    }

    /** Where the next poll goes on, which is past any transaction markers and aborted records. */
    OffsetAndMetadata next() {
        return next;
    }

    /** Whether the partition is known to have more to read. */
    boolean more() {
        return more;
    }

    /** About how much heap the records take. */
    long bytes() {
        return bytes;
    }
}
