package dev.weir.kafka.task;

import static java.util.Objects.requireNonNull;

import dev.weir.error.BadRecordException;
import dev.weir.error.RecordError;
import dev.weir.format.Decoded;
import dev.weir.format.Drift;
import dev.weir.format.MessageCursor;
import dev.weir.kafka.client.KafkaError;
import dev.weir.kafka.stored.Origin;
import dev.weir.kafka.stored.Reject;
import dev.weir.pipeline.DedupOperator;
import dev.weir.pipeline.Element;
import dev.weir.pipeline.EventTimes;
import dev.weir.pipeline.OperatorChain;
import dev.weir.pipeline.Outcome;
import dev.weir.pipeline.PartitionWatermark;
import dev.weir.pipeline.RowListener;
import dev.weir.pipeline.Selection;
import dev.weir.pipeline.Verdict;
import dev.weir.plan.Generate;
import dev.weir.plan.Metadata;
import dev.weir.plan.Stage;
import dev.weir.row.ByteWriter;
import dev.weir.row.FlatRows;
import dev.weir.row.Row;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The first half of a record's path: from a message's bytes, through the steps before the dedup step, to held rows. */
public final class RecordDecoder {
    /** How much more a message's rows may take than its records ordinarily would. It is fixed, so that no heap decides an outcome. */
    private static final long MAX_GROWTH_BYTES = 64 << 20;

    private static final long ORDINARY_BYTES_PER_BYTE = 8;

    /** A reject may turn into several records. Their places must not be those of its siblings in the message. */
    private static final long PLACES_PER_REPLAYED_RECORD = 1L << 24;

    private static final int KEY_BUFFER_BYTES = 8 << 10;

    private final MessageCursor cursor;
    private final Row decoded;
    private final Metadata metadata;
    private final List<Generate> generators;

    private final OperatorChain steps;
    private final @Nullable DedupOperator dedup;
    private final HeldRowPool pool;
    private final FlatRows.Builder flat = new FlatRows.Builder();
    private final InstantSource clock;

    private ByteWriter keys = new ByteWriter(KEY_BUFFER_BYTES);

    // The record in hand.
    private HeldMessages held = new HeldMessages();
    private @Nullable Origin origin;
    private @Nullable PartitionWatermark watermark;
    private long source;
    private long place;
    private boolean allowsLate;
    private long eventTime;
    private long nowMillis;

    public RecordDecoder(TaskContext context) {
        this(context.program(), context.observers().drift(), context.clock());
    }

    public RecordDecoder(StreamPlan program, Drift drift, InstantSource clock) {
        Stage head = program.head();
        cursor = program.messages(drift);
        decoded = program.plan().newInputRow();
        metadata = program.plan().metadata();
        generators = program.plan().generators();

        steps = new OperatorChain(head, new Listener(), this::holdRow);
        dedup = head.dedup() == null ? null : new DedupOperator(head, true);
        pool = new HeldRowPool(head.schema().size());
        this.clock = clock;
    }

    /** Says that the messages up to the next call have all arrived, as those of one poll have. */
    void markArrival() {
        cursor.markArrival();
    }

    /** Begins a run of messages from one source. Without a watermark, no row is late here. */
    HeldMessages begin(long sourceId, @Nullable PartitionWatermark sourceWatermark) {
        held = new HeldMessages();
        steps.continueFrom(null, null);
        source = sourceId;
        watermark = sourceWatermark;
        nowMillis = watermark == null ? 0 : clock.millis();
        return held;
    }

    /** Adds a message to the run. One without a value is a tombstone. */
    void read(Origin from, byte @Nullable [] value) {
        origin = from;
        place = 0;
        held.bytes += from.keyAndHeaderBytes();
        if (watermark != null) {
            watermark.onMessage(from.timestamp());
        }
        if (value == null) {
            holdTombstone();
        } else {
            held.bytes += value.length;
            cursor.setSchemaHeader(from.schemaHeader());
            cursor.reset(value);
            readRecords(1);
        }
    }

    /**
     * Reads a reject as a run of its own. Its rows take the position that it had, so one that was granted a key before
     * it failed finds that key to be its own.
     *
     * @throws BadRecordException if the reject is one row of an explode, and the job can no longer tell which
     */
    public HeldMessages readReject(Reject reject, Reject.Place at, boolean allowLate) {
        beginReject(reject, at, allowLate);
        Reject.Exploded exploded = at.exploded();
        if (exploded != null) {
            held.selection = select(exploded);

            steps.continueFrom(null, held.selection);
        }
        if (reject.content() == Reject.Content.TOMBSTONE) {
            holdTombstone();
        } else {
            cursor.setSchemaHeader(reject.origin().schemaHeader());
            cursor.resetToReject(reject.value());
            readRecords(PLACES_PER_REPLAYED_RECORD);
        }
        return held;
    }

    private Selection select(Reject.Exploded exploded) {
        Element element = exploded.element();
        BadRecordException changed = new BadRecordException(
                KafkaError.STEPS_CHANGED,
                "the reject is " + element.describe()
                        + " of its record, and the generator or what comes before it has changed, so that may now be another row. Replay it with those as they were");
        if (element.depth() >= generators.size()
                || !generators.get(element.depth()).steps().equals(exploded.steps())) {
            throw changed;
        }
        return new Selection(element, changed);
    }

    /** Takes a reject that holds a row as it stood at the dedup step, which only version 1 wrote. */
    public HeldMessages readRejectedRow(Reject reject, Reject.Place at, boolean allowLate, Row row) {
        beginReject(reject, at, allowLate);
        held.ledger.addRead(1);
        // The row had an event time when it first came here, and no watermark asks which.
        eventTime = 0;
        holdRow(row);
        if (reject.content() == Reject.Content.KEPT_ROW) {
            held.rows.get(0).verdict = Verdict.KEEP;
        }
        return held;
    }

    private void beginReject(Reject reject, Reject.Place at, boolean allowLate) {
        begin(at.source(), null).bytes +=
                reject.value().length + reject.origin().keyAndHeaderBytes();
        origin = reject.origin();
        place = at.place();
        // No copy of a row that holds its key was ever written, so it can go on even if that key has expired.
        allowsLate = allowLate || at.holdsKey();
    }

    public void recycle(HeldMessages finished) {
        for (HeldRow row : finished.rows) {
            pool.giveBack(row);
        }
    }

    /** Puts a run's rows aside for a long wait. Their questions must have been queued. */
    void pack(HeldMessages waiting) {
        waiting.pack(flat, pool);
    }

    void unpack(HeldMessages answered) {
        answered.unpack(pool);
    }

    private void readRecords(long placeStep) {
        long expandedBefore = held.ledger.expanded();
        long maxBytes = held.bytes + MAX_GROWTH_BYTES;
        for (; cursor.next(); place += placeStep) {
            eventTime = EventTimes.NONE;
            Decoded kind;
            try {
                kind = cursor.decode(decoded);
            } catch (BadRecordException e) {
                held.ledger.addRead(1);
                holdFailure(e);
                continue;
            }
            if (kind == Decoded.TOMBSTONE) {
                holdTombstone();
                continue;
            }
            held.ledger.addRead(1);
            if (kind == Decoded.EMPTY) {
                held.ledger.count(Outcome.FILTERED);
                continue;
            }
            maxBytes += HeldRow.OWN_BYTES + ORDINARY_BYTES_PER_BYTE * cursor.length();
            if (held.ledger.expanded() - expandedBefore >= Generate.MAX_ROWS || held.bytes > maxBytes) {
                holdFailure(messageTooLarge());
                continue;
            }
            if (metadata.isCarried()) {
                decoded.setObject(decoded.size() - 1, requireNonNull(origin).metadata(metadata, cursor));
            }
            steps.push(decoded);
        }
    }

    /** A message's rows are held together, so the limit on one record must also bound all of them. */
    private static BadRecordException messageTooLarge() {
        return new BadRecordException(
                RecordError.RECORD_TOO_LARGE,
                String.format(
                        Locale.ROOT,
                        "the records before this one in its message have grown into more than %,d rows or %d MB. A replay takes it alone",
                        Generate.MAX_ROWS,
                        MAX_GROWTH_BYTES >> 20));
    }

    private void holdRow(Row row) {
        HeldRow next = pool.take();
        if (dedup == null) {
            next.verdict = Verdict.KEEP;
            // These rows wait only for the rest of their message, so a message of one record needn't be measured.
            held.bytes += place == 0 ? 0 : row.estimatedBytesBeside(sibling());
        } else {
            // Waiting rows point into this buffer, so a full one is replaced and never cleared.
            if (keys.size() > KEY_BUFFER_BYTES * 7 / 8) {
                keys = new ByteWriter(KEY_BUFFER_BYTES);
            }
            dedup.describe(row, eventTime, next.query, keys);
            if (allowsLate) {
                next.query.allowLate();
            }
            BadRecordException late =
                    watermark == null ? null : DedupOperator.lateness(next.query, eventTime, watermark);
            if (late != null) {
                throw late;
            }
            next.valueBytes = row.estimatedBytesBeside(sibling());
            held.bytes += next.query.length() + next.valueBytes;
        }
        next.row.setFrom(0, row, 0, next.row.size());
        next.setSource(cursor.bytes(), cursor.offset(), cursor.length());
        hold(next, HeldRow.Kind.ROW);
    }

    /** The last held row, if the one in hand is from a generator and may share values with it. */
    private @Nullable Row sibling() {
        return steps.element() == null || held.rows.isEmpty() ? null : held.rows.get(held.rows.size() - 1).row;
    }

    private void holdTombstone() {
        held.ledger.addRead(1);
        hold(pool.take(), HeldRow.Kind.TOMBSTONE);
    }

    private void holdFailure(BadRecordException cause) {
        HeldRow next = pool.take();
        next.failure = cause;
        next.setSource(cursor.bytes(), cursor.offset(), cursor.length());
        hold(next, HeldRow.Kind.FAILED);
        if (held.firstBad == null && cause.stopsStrictJob()) {
            held.firstBad = next;
        }
    }

    private void hold(HeldRow next, HeldRow.Kind kind) {
        next.kind = kind;
        next.origin = requireNonNull(origin);
        Element element = steps.element();
        next.element = element;
        next.recordPlace = place;
        next.query.position().set(source, next.origin.offset(), element == null ? place : element.place(place));
        held.rows.add(next);
        held.bytes += HeldRow.OWN_BYTES;
    }

    private final class Listener implements RowListener {
        @Override
        public void dropped(Outcome outcome) {
            held.ledger.count(outcome);
        }

        @Override
        public void failed(BadRecordException cause) {
            holdFailure(cause);
        }

        @Override
        public void expanded(long rows) {
            held.ledger.addExpanded(rows);
        }

        @Override
        public void eventTime(long time) {
            eventTime = time;
            if (watermark != null && time != EventTimes.NONE) {
                watermark.observe(time, nowMillis);
            }
        }
    }
}
