package dev.weir.kafka.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.format.Drift;
import dev.weir.job.Job;
import dev.weir.job.JobText;
import dev.weir.job.Mode;
import dev.weir.secrets.KafkaProviders;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** The bounds on unread and waiting records must cover all that those keep alive. */
class HeldBytesTest {
    private static final Map<String, String> JOB = Map.of(
            "bootstrap.servers", "unused:9092",
            "topics", "in",
            "output.topic", "out",
            "input.format", "json",
            "input.schema", "id STRING",
            "transforms", "once",
            "transforms.once.type", "DropDuplicates",
            "transforms.once.unbounded", "true");

    @Test
    void aRecordsKeyAndHeadersCountWhileItIsUnreadAndWhileItWaits() {
        ConsumerRecord<byte[], byte[]> record =
                new ConsumerRecord<>("in", 0, 0, new byte[10_000], "{\"id\":\"a\"}".getBytes(UTF_8));
        record.headers().add("trace", new byte[20_000]).add("empty", null);
        PolledRecords polled = PolledRecords.of(List.of(record), new OffsetAndMetadata(1), false);
        Job job = Job.load(JobText.of("job", JOB), new KafkaProviders(), Mode.STREAM, settings -> List.of());
        RecordDecoder decoder = new RecordDecoder(StreamPlan.of(job), new Drift(), InstantSource.system());

        HeldMessages run = decoder.begin(1, null);
        decoder.read(polled.origin(new TopicPartition("in", 0), 0), polled.value(0));
        decoder.pack(run);

        assertThat(polled.bytes()).isBetween(30_000L, 31_000L);
        assertThat(run.bytes).isBetween(30_000L, 32_000L);
    }
}
