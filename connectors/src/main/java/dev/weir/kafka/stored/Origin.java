package dev.weir.kafka.stored;

import dev.weir.format.MessageCursor;
import dev.weir.plan.Metadata;
import dev.weir.row.Row;
import dev.weir.row.Utf8;
import dev.weir.schemaregistry.SchemaId;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Where a record came from, and what of it is passed on. A negative timestamp is none. */
public record Origin(TopicPartition source, long offset, long timestamp, byte @Nullable [] key, Header[] headers) {
    static final Header[] NO_HEADERS = {};

    /** A header is an object, a string and two arrays. */
    private static final long HEADER_BYTES = 96;

    public static Origin of(TopicPartition source, ConsumerRecord<byte[], byte[]> record) {
        return new Origin(
                source,
                record.offset(),
                record.timestamp(),
                record.key(),
                record.headers().toArray());
    }

    /** The last header that names the schema of the value, if there is one. */
    public byte @Nullable [] schemaHeader() {
        for (int i = headers.length - 1; i >= 0; i--) {
            if (headers[i].key().equals(SchemaId.HEADER)) {
                return headers[i].value();
            }
        }
        return null;
    }

    /** The headers for a value that is written anew. Readers would take the input's schema id for the new value's. */
    public Header[] headersWithoutSchema() {
        return schemaHeader() == null
                ? headers
                : Arrays.stream(headers)
                        .filter(header -> !header.key().equals(SchemaId.HEADER))
                        .toArray(Header[]::new);
    }

    /** About how much heap the key and the headers take. */
    public long keyAndHeaderBytes() {
        return bytesOf(key, headers);
    }

    public static long bytesOf(byte @Nullable [] key, Header[] headers) {
        long bytes = key == null ? 0 : key.length;
        for (Header header : headers) {
            byte[] value = header.value();
            bytes += HEADER_BYTES + header.key().length() + (value == null ? 0 : value.length);
        }
        return bytes;
    }

    /** Whether the record was read from a topic. A batch's rows have an origin that names none. */
    public boolean isTopic() {
        return !source.topic().isEmpty();
    }

    /** The value of {@code _metadata} for the cursor's current record. */
    public Row metadata(Metadata wanted, MessageCursor record) {
        Row struct = metadata(wanted);
        if (wanted.value()) {
            byte[] bytes = record.bytes();
            int from = record.offset();
            int length = record.length();
            Metadata.setValue(struct, length == bytes.length ? bytes : Arrays.copyOfRange(bytes, from, from + length));
        }
        return struct;
    }

    /** The value of {@code _metadata}, but for the record's bytes. */
    public Row metadata(Metadata wanted) {
        Row struct = wanted.newStruct();
        if (!wanted.origin()) {
            return struct;
        }
        Row pairs = new Row(headers.length);
        for (int i = 0; i < headers.length; i++) {
            Row pair = new Row(2);
            pair.setObject(0, Utf8.of(headers[i].key()));
            pair.setObject(1, headers[i].value());
            pairs.setObject(i, pair);
        }
        Metadata.setRecord(struct, Utf8.of(source.topic()), source.partition(), offset, timestamp, key, pairs);
        return struct;
    }

    public String position() {
        return "topic " + source.topic() + ", partition " + source.partition() + ", offset " + offset;
    }
}
