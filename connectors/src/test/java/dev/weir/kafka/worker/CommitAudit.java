package dev.weir.kafka.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.kafka.setup.Deployment;
import dev.weir.kafka.stored.Progress;
import dev.weir.kafka.stored.Reject;
import dev.weir.pipeline.Ledger;
import dev.weir.pipeline.Outcome;
import dev.weir.pipeline.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;

/**
 * Holds each commit against the models. A transaction must hold the outcomes of exactly the messages that its offsets
 * pass, as its worker's version of the job decides them, and its ledgers must count just those.
 */
final class CommitAudit {
    private static final String WRITTEN = "written";
    private static final String DROPPED = "dropped";

    private record Message(long timestamp, List<SimulatedEvent> events) {}

    /** What is known of one input partition. */
    private static final class Input {
        final TreeMap<Long, Message> messages = new TreeMap<>();
        TimeModel time = new TimeModel();
        long offset;
        long finishedRows;
        Progress last;
        Progress revoked;
    }

    private final SimulatedCluster cluster;
    private final Deployment deployment;
    private final DuplicateModel duplicates;
    private final Map<Integer, Input> inputs = new HashMap<>();
    private final Map<Integer, String> outcomes = new HashMap<>();
    private final Map<SimulatedEvent, Outcome> counts = new HashMap<>();
    private final Set<SimulatedEvent> revoked = new HashSet<>();
    private final List<SimulatedEvent> expired = new ArrayList<>();

    /** For each output record, its input partition and its place in that partition's order. */
    private final Map<ConsumerRecord<byte[], byte[]>, Map.Entry<Integer, Long>> places = new HashMap<>();

    private long expiredBefore = Long.MIN_VALUE;
    private int lastSerial;

    CommitAudit(SimulatedCluster cluster, Deployment deployment, JobVersion job) {
        this.cluster = cluster;
        this.deployment = deployment;
        this.duplicates = new DuplicateModel(job);
    }

    void onProduced(ConsumerRecord<byte[], byte[]> record, List<SimulatedEvent> events) {
        lastSerial = events.get(events.size() - 1).serial();
        input(record.partition()).messages.put(record.offset(), new Message(record.timestamp(), events));
    }

    void onTable(List<SimulatedEvent> rows) {
        duplicates.addTable(rows);
    }

    /** An operator has set the offset, which leaves the partition without a watermark unless it is the same. */
    void onMoved(int partition, long offset) {
        if (offset != input(partition).offset) {
            input(partition).offset = offset;
            input(partition).time = new TimeModel();
        }
    }

    private Input input(int partition) {
        return inputs.computeIfAbsent(partition, unused -> new Input());
    }

    void onCommit(JobVersion version, SimulatedCluster.Transaction transaction) {
        duplicates.onVersion(version);
        Map<Integer, ConsumerRecord<byte[], byte[]>> sent = new HashMap<>();
        for (ConsumerRecord<byte[], byte[]> record : transaction.records) {
            if (record.topic().equals(JobVersion.OUTPUT)
                    || record.topic().equals(JobVersion.DUPLICATES)
                    || record.topic().equals(deployment.rejects().topic().name())) {
                int serial = Integer.parseInt(text(record.value() == null ? record.key() : record.value())
                        .split(",", 2)[0]);
                assertThat(sent.put(serial, record))
                        .as("a second outcome of record %d", serial)
                        .isNull();
            }
        }
        Map<Integer, Progress> sources = new TreeMap<>();
        transaction.offsets.forEach((partition, offset) -> {
            Progress progress = Progress.decode(offset).orElseThrow();
            if (deployment.isShuffle(partition)) {
                expiredBefore = Math.max(
                        expiredBefore,
                        -Math.floorDiv(-Math.max(0, progress.state().expiredBefore()), 1000));
                assertThat(progress.ledger().asMap()).as("a lane's ledger").isEqualTo(new Ledger().asMap());
            } else {
                sources.put(partition.partition(), progress);
            }
        });
        sources.forEach((partition, progress) -> advance(partition, progress, version, sent));
        assertThat(sent.keySet())
                .as("records that were sent, and that no offset covers")
                .isEmpty();
    }

    private void advance(
            int partition, Progress progress, JobVersion version, Map<Integer, ConsumerRecord<byte[], byte[]>> sent) {
        Input input = input(partition);
        assertThat(progress.offset())
                .as("the offset of partition %d", partition)
                .isGreaterThanOrEqualTo(input.offset);
        Ledger expected =
                input.last == null ? new Ledger() : input.last.ledger().copy();
        for (Message message :
                input.messages.subMap(input.offset, progress.offset()).values()) {
            for (SimulatedEvent event : message.events) {
                ConsumerRecord<byte[], byte[]> record = sent.remove(event.serial());
                String outcome = outcome(event, record, version);
                outcomes.put(event.serial(), outcome);
                if (outcome.equals(WRITTEN)) {
                    places.put(record, Map.entry(partition, input.finishedRows++));
                }
                expected.addRead(1);
                Outcome counted = check(event, partition, message.timestamp, version, outcome);
                expected.count(counted);
                counts.put(event, counted);
                checkKeptDuplicate(event, record, counted == Outcome.DUPLICATES && version.keepsDuplicates());
            }
        }
        assertThat(progress.ledger().asMap())
                .as("the ledger of partition %d", partition)
                .isEqualTo(expected.asMap());
        noteRevoked(partition, progress);
        input.offset = progress.offset();
        input.last = progress;
    }

    /** A kept duplicate names a message that holds a copy of it, or none if the table does. */
    private void checkKeptDuplicate(SimulatedEvent event, ConsumerRecord<byte[], byte[]> record, boolean due) {
        assertThat(record != null && record.topic().equals(JobVersion.DUPLICATES))
                .as("%s is kept as a duplicate", event)
                .isEqualTo(due);
        if (!due) {
            return;
        }
        assertThat(text(record.value())).isEqualTo(event.line());
        Header partition = record.headers().lastHeader("__weir.kept.partition");
        if (partition == null) {
            assertThat(duplicates.isInTable(event))
                    .as("the table has %s", event)
                    .isTrue();
        } else {
            long offset = Long.parseLong(
                    text(record.headers().lastHeader("__weir.kept.offset").value()));
            assertThat(input(Integer.parseInt(text(partition.value()))).messages.get(offset).events)
                    .as("the original of %s", event)
                    .anyMatch(other -> other.time() != null && duplicates.areCopies(other, event));
        }
    }

    /** Rows that a generation has left unfinished hold their keys until the lanes have confirmed the revocation. */
    private void noteRevoked(int partition, Progress progress) {
        Input input = input(partition);
        if (input.last != null
                && input.last.generation().number() != progress.generation().number()) {
            input.revoked = input.last.hasUnfinishedGrants() ? input.last : input.revoked;
        }
        if (input.revoked != null) {
            input.messages
                    .subMap(input.revoked.offset(), input.revoked.generation().askedEnd())
                    .values()
                    .forEach(message -> revoked.addAll(message.events));
        }
        if (input.revoked != null && progress.generation().revocation() == null) {
            input
                    .messages
                    .subMap(input.revoked.offset(), input.revoked.generation().askedEnd())
                    .values()
                    .stream()
                    .flatMap(message -> message.events.stream())
                    .filter(event -> event.time() != null)
                    .forEach(event -> duplicates.add(
                            new DuplicateModel.Judged(event, partition, null, expiredBefore, lastSerial)));
            input.revoked = null;
        }
    }

    private static String outcome(SimulatedEvent event, ConsumerRecord<byte[], byte[]> record, JobVersion version) {
        if (record == null || record.topic().equals(JobVersion.DUPLICATES)) {
            return DROPPED;
        }
        if (!record.topic().equals(JobVersion.OUTPUT)) {
            Reject reject = Reject.of(record).orElseThrow();
            assertThat(text(reject.value())).as("the bytes in a reject").isEqualTo(event.line());
            assertThat(version.tolerant() || Set.of("LATE_RECORD", "NULL_KEY").contains(reject.error()))
                    .as("a strict job goes on after %s", event)
                    .isTrue();
            return reject.error();
        }
        if (record.value() != null) {
            assertThat(text(record.value())).startsWith(event.serial() + (version.masks() ? ",masked," : ",plain,"));
        }
        return WRITTEN;
    }

    /** Checks what the record's own partition decides, and leaves the verdict to the model of duplicates. */
    private Outcome check(SimulatedEvent event, int partition, long timestamp, JobVersion version, String outcome) {
        if (event.kind() == SimulatedEvent.Kind.TOMBSTONE) {
            return expect(event, outcome, WRITTEN, Outcome.TOMBSTONES);
        }
        if (event.kind() == SimulatedEvent.Kind.MALFORMED) {
            return expect(event, outcome, "MALFORMED_RECORD", Outcome.REJECTED);
        }
        if (version.filters() && event.serial() % 5 == 0) {
            return expect(event, outcome, DROPPED, Outcome.FILTERED);
        }
        if (event.time() == null) {
            return expect(event, outcome, "NULL_EVENT_TIME", Outcome.REJECTED);
        }
        if (input(partition).time.isLate(event.time(), timestamp, cluster.millis(), version.delayMillis())
                && !version.writesLate()) {
            return expect(event, outcome, "LATE_RECORD", Outcome.LATE);
        }
        Verdict verdict = switch (outcome) {
            case DROPPED -> Verdict.DUPLICATE;
            case "NULL_KEY" -> Verdict.NULL_KEY;
            case "LATE_RECORD" -> Verdict.EXPIRED;
            default -> Verdict.KEEP;
        };
        duplicates.add(new DuplicateModel.Judged(event, partition, verdict, expiredBefore, lastSerial));
        return switch (verdict) {
            case DUPLICATE -> Outcome.DUPLICATES;
            case NULL_KEY -> Outcome.REJECTED;
            case EXPIRED -> {
                assertThat(version.writesLate())
                        .as("late=write rejects %s", event)
                        .isFalse();
                expired.add(event);
                yield Outcome.LATE;
            }
            case KEEP ->
                event.kind() == SimulatedEvent.Kind.DIVIDES_BY_ZERO
                        ? expect(event, outcome, "DIVIDE_BY_ZERO", Outcome.REJECTED)
                        : expect(event, outcome, WRITTEN, Outcome.WRITTEN);
        };
    }

    private static Outcome expect(SimulatedEvent event, String outcome, String expected, Outcome counted) {
        assertThat(outcome).as("%s", event).isEqualTo(expected);
        return counted;
    }

    /** Checks what no single commit shows: the verdicts, and the order in the output. */
    void checkWhole() {
        duplicates.check();
        for (TopicPartition output : deployment.outputs().get(0).topic().topic().partitions()) {
            Map<Integer, Long> lastPlaces = new HashMap<>();
            for (ConsumerRecord<byte[], byte[]> record : cluster.log(output).committedRecords()) {
                Map.Entry<Integer, Long> place = places.get(record);
                assertThat(place.getValue())
                        .as("the place of offset %d of %s in its input partition", record.offset(), output)
                        .isGreaterThan(lastPlaces.getOrDefault(place.getKey(), -1L));
                lastPlaces.put(place.getKey(), place.getValue());
            }
        }
    }

    /** "written", "dropped", the name of an error, or null if the record isn't finished. */
    String outcomeOf(SimulatedEvent event) {
        return outcomes.get(event.serial());
    }

    /** The record's outcome in the ledger, or null if it isn't finished. */
    Outcome countedAs(SimulatedEvent event) {
        return counts.get(event);
    }

    Set<SimulatedEvent> finished() {
        return new HashSet<>(counts.keySet());
    }

    List<SimulatedEvent> eventsAt(int partition, long offset) {
        return input(partition).messages.get(offset).events;
    }

    /**
     * Whether the first is a copy of the second that has had the key, or that may have it and isn't finished. One that
     * asks again under a longer delay may find that keys have expired, and is then a reject.
     */
    boolean mayHaveBeenKeptFor(SimulatedEvent original, SimulatedEvent copy) {
        String outcome = outcomes.getOrDefault(original.serial(), WRITTEN);
        return original.time() != null
                && duplicates.areCopies(original, copy)
                && (outcome.equals(WRITTEN)
                        || outcome.equals("DIVIDE_BY_ZERO")
                        || revoked.contains(original)
                        || expired.contains(original));
    }

    /** The records that were on time for their partition, and late because their keys had expired. */
    List<SimulatedEvent> expired() {
        return expired;
    }

    private static String text(byte[] bytes) {
        return new String(bytes, UTF_8);
    }
}
