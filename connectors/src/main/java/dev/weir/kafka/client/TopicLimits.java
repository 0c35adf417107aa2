package dev.weir.kafka.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.error.BadRecordException;
import dev.weir.error.RecordError;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * What a topic accepts. A broker's refusal would abort the whole transaction without naming a record, at every retry,
 * so records are checked before they are sent.
 *
 * @param maxBehindMillis how far before the broker's clock a record's timestamp may lie
 */
public record TopicLimits(
        Topic topic, int maxBatchBytes, long maxBehindMillis, long maxAheadMillis, boolean compacted) {
    /** The batch header, a record's own fields, and a compressor's frame. */
    private static final int FRAMING_BYTES = 128;

    private static final int HEADER_FRAMING_BYTES = 8;

    static TopicLimits of(Topic topic, Config config, int maxRequestBytes) {
        ConfigEntry stamping = config.get(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG);
        ConfigEntry cleanup = config.get(TopicConfig.CLEANUP_POLICY_CONFIG);
        boolean stampedByBroker = stamping != null && "LogAppendTime".equals(stamping.value());
        return new TopicLimits(
                topic,
                (int) Math.min(maxRequestBytes, limit(config, TopicConfig.MAX_MESSAGE_BYTES_CONFIG)),
                stampedByBroker ? Long.MAX_VALUE : limit(config, TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG),
                stampedByBroker ? Long.MAX_VALUE : limit(config, TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG),
                cleanup != null && String.valueOf(cleanup.value()).contains(TopicConfig.CLEANUP_POLICY_COMPACT));
    }

    private static long limit(Config config, String name) {
        ConfigEntry entry = config.get(name);
        return entry == null || entry.value() == null ? Long.MAX_VALUE : Long.parseLong(entry.value());
    }

    /** The most bytes of value that fit beside a key and headers. It is negative if not even those fit. */
    public int roomForValue(byte @Nullable [] key, Header[] headers) {
        // Bytes that don't compress come out slightly longer.
        int room = maxBatchBytes - maxBatchBytes / 1024 - FRAMING_BYTES - (key == null ? 0 : key.length);
        for (Header header : headers) {
            byte[] value = header.value();
            room -= HEADER_FRAMING_BYTES + header.key().getBytes(UTF_8).length + (value == null ? 0 : value.length);
        }
        return room;
    }

    public BadRecordException tooLarge(int valueBytes) {
        return tooLarge("the row", valueBytes);
    }

    public BadRecordException tooLarge(String what, int valueBytes) {
        return new BadRecordException(
                RecordError.RECORD_TOO_LARGE,
                what + " takes " + valueBytes + " bytes, and topic " + topic.name() + " accepts " + maxBatchBytes
                        + " with key, headers and framing; see its max.message.bytes");
    }
}
