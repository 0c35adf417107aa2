package dev.weir.kafka.task;

import static java.util.Objects.requireNonNull;

import dev.weir.config.OutputKeys;
import dev.weir.error.BadRecordException;
import dev.weir.error.WeirException;
import dev.weir.kafka.stored.Generation;
import dev.weir.kafka.stored.Progress;
import dev.weir.kafka.stored.Revocation;
import dev.weir.kafka.stored.ShuffleRecord;
import dev.weir.kafka.stored.SourceTime;
import dev.weir.state.Checkpoint;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finishes the records of one input partition, in their order. The package's description has the protocol. */
public final class SourceTask extends Task {
    private static final Logger LOG = LoggerFactory.getLogger(SourceTask.class);

    /** A turn ends after so many records, so that other tasks get theirs and questions go out. */
    private static final int RECORDS_PER_TURN = 8192;

    /** Messages that wait for verdicts, and where the partition stands once they are finished. */
    private record Waiting(
            HeldMessages messages, long nextOffset, Optional<Integer> leaderEpoch, SourceClock.Mark mark) {}

    private final TaskContext context;
    private final RecordDecoder decoder;
    private final OutputStage output;
    private final @Nullable LaneClient lanes;
    private final SourceClock clock;
    private final int generation;
    private final long generationStart;
    private final long sourceId;
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private final Queue<ShuffleRecord.Verdicts> answers = new ConcurrentLinkedQueue<>();
    private int nextInPoll;
    private long askedEnd;
    private long stopOffset = Long.MAX_VALUE;

    // Other threads read these.
    private volatile @Nullable Revocation revocation;
    private volatile boolean hasWaitingRows;
    private volatile boolean mayHaveWork = true;
    private volatile boolean reading = true;
    private volatile @Nullable WeirException badRecord;

    SourceTask(
            TopicPartition partition,
            Progress committed,
            TaskContext context,
            IntFunction<@Nullable LaneTask> localLanes) {
        super(partition, committed);
        long lastPlan = committed.generation().plan();
        boolean planChanged = lastPlan != 0 && lastPlan != context.program().id();
        Generation start = (planChanged ? committed.inNextGeneration(partition.partition()) : committed).generation();
        Shuffle shuffle = context.shuffle();
        this.context = context;
        decoder = new RecordDecoder(context);
        output = new OutputStage(context, this::reject);
        lanes = shuffle == null
                ? null
                : new LaneClient(context, Shuffle.laneOf(partition, shuffle.lanes()), localLanes);
        clock = new SourceClock(partition, committed, context, localLanes);
        generation = start.number();
        generationStart = start.plan() == 0 ? committed.offset() : start.start();
        sourceId = start.sourceId(committed.topic(), partition.partition());
        askedEnd = start.askedEnd();
        if (lanes != null && committed.hasUnfinishedGrants()) {
            lanes.askAllAgain();
        }
        if (lanes != null && start.revocation() != null) {
            revocation = start.revocation();
            lanes.revoke(start.revocation());
        }
        if (planChanged && committed.hasUnfinishedGrants()) {
            LOG.warn(
                    "{} resumes under a changed job, with offsets {} to {} unfinished. If the job no longer keeps one of those"
                            + " records, any copy that another partition had meanwhile was dropped for it.",
                    partition,
                    committed.offset(),
                    committed.generation().askedEnd() - 1);
        }
    }

    @Override
    public boolean hasWork() {
        return mayHaveWork || !answers.isEmpty() || canRead();
    }

    /** A source with no waiting rows may always read, so that the others can't starve it. */
    private boolean canRead() {
        return reading
                && revocation == null
                && peekUnread() != null
                && (!hasWaitingRows || !context.waitingMemory().isFull());
    }

    @Override
    public void takeTurn(BooleanSupplier mustYield) {
        takeAnswers();
        long records = 0;
        do {
            HeldMessages step = finishNext();
            if (step == null && canRead()) {
                step = readNext(mustYield);
                // Rows that this worker's lanes have answered are finished before any commit can separate the two.
                finishNext();
            }
            if (step == null) {
                break;
            }
            records += Math.max(1, step.ledger.read());
        } while (records < RECORDS_PER_TURN && !mustYield.getAsBoolean());
        if (lanes != null) {
            lanes.send();
        }
        output.flush();
        hasWaitingRows = !waiting.isEmpty();
        mayHaveWork = hasWaitingRows && waiting.getFirst().messages.isAnswered();
    }

    private void takeAnswers() {
        if (lanes != null) {
            for (ShuffleRecord.Verdicts answer = answers.poll(); answer != null; answer = answers.poll()) {
                lanes.onVerdicts(answer);
            }
            lanes.retrySilentLanes();
            lanes.callLocalLanes();
            revocation = revocation != null && lanes.isRevoking() ? revocation : null;
        }
    }

    /** Reads the next run of messages, and asks for its verdicts. */
    private HeldMessages readNext(BooleanSupplier mustYield) {
        PolledRecords polled = requireNonNull(peekUnread());

        if (nextInPoll == 0) {
            decoder.markArrival();
        }
        HeldMessages messages = decoder.begin(sourceId, clock.watermark());
        int end = nextInPoll;
        while (end < polled.size() && polled.offset(end) < stopOffset) {
            decoder.read(polled.origin(partition, end), polled.value(end));
            end++;
            HeldRow bad = messages.firstBad;
            if (bad != null && !context.rejects().isTolerant()) {
                // The run is read once more, up to the bad message, so that all before it can commit.
                stopAt(bad, requireNonNull(bad.failure));
                clock.returnToLastMark();
                return messages;
            }
            // Where no verdict is needed, each message is finished alone, so that one which fails holds back no other.
            if (lanes == null || messages.isFull() || mustYield.getAsBoolean()) {
                break;
            }
        }
        if (end < polled.size()) {
            long nextOffset = polled.offset(end);
            nextInPoll = end;
            hold(new Waiting(
                    messages, nextOffset, polled.leaderEpoch(Math.max(0, end - 1)), clock.mark(nextOffset, true)));
            reading = reading && nextOffset < stopOffset;
        } else {
            nextInPoll = 0;
            removeUnread();
            hold(new Waiting(
                    messages,
                    polled.next().offset(),
                    polled.next().leaderEpoch(),
                    clock.mark(polled.next().offset(), polled.more())));
        }
        return messages;
    }

    private void hold(Waiting run) {
        waiting.add(run);
        if (lanes != null) {
            hasWaitingRows = true;
            askedEnd = Math.max(askedEnd, run.nextOffset);
            lanes.add(run.messages);
            if (waiting.size() > 1 || !run.messages.isAnswered()) {
                decoder.pack(run.messages);
            }
            context.waitingMemory().add(run.messages);
        }
    }

    /** Finishes the oldest run of messages, if it has all its verdicts. */
    private @Nullable HeldMessages finishNext() {
        Waiting run = waiting.peek();
        if (run == null || !run.messages.isAnswered()) {
            return null;
        }
        waiting.remove();
        if (lanes != null) {
            hasWaitingRows = !waiting.isEmpty();
            decoder.unpack(run.messages);
            context.waitingMemory().remove(run.messages);
        }
        try {
            output.finish(run.messages);
        } catch (WeirException e) {
            // Whatever was sent or granted for this run, only an abort takes back.
            if (!e.equals(badRecord) || lanes != null || run.messages.ledger.outcomes() > 0) {
                throw e;
            }
            reading = false;
            return null;
        }
        uncommitted.add(run.messages.ledger);
        advanceTo(run.nextOffset, run.leaderEpoch);
        clock.onFinished(run.mark);
        decoder.recycle(run.messages);
        return run.messages;
    }

    private void reject(HeldRow row, BadRecordException cause) {
        if (cause.stopsStrictJob() && !context.rejects().isTolerant()) {
            throw stopAt(row, cause);
        }
        context.rejects().send(row, cause);
    }

    private WeirException stopAt(HeldRow row, BadRecordException cause) {
        WeirException stop = context.rejects().stopAt(row.origin, cause);
        stopOffset = row.origin.offset();
        badRecord = stop;
        return stop;
    }

    /** Takes an answer from the inbox of this partition's lane. Any thread may call it. */
    void onVerdicts(ShuffleRecord.Verdicts answer) {
        answers.add(answer);
    }

    /** Reads no more, so that the waiting rows can be finished before the worker leaves. */
    void stopReading() {
        reading = false;
    }

    /** Whether nothing of this source waits for a lane. Any thread may ask. */
    public boolean isSettled() {
        return !hasWaitingRows && revocation == null;
    }

    /**
     * Takes a fresh answer from the partition's leader.
     *
     * @param askedAtMillis when the leader was asked, by the wall clock
     * @param connected how long the partition has been in reach since the last answer
     */
    public void onHighWatermark(long highWatermark, long askedAtMillis, Duration connected) {
        clock.onEnd(highWatermark, askedAtMillis);
        clock.onLeaderAnswer(nextOffset() >= highWatermark && isSettled(), connected);
        // The turn looks for lanes that have been silent too long.
        mayHaveWork = mayHaveWork || !isSettled();
    }

    /** The lanes that are called and those that are asked have changed. */
    void onLanesChanged() {
        mayHaveWork = true;
    }

    void reportTime(boolean othersHaveMoved) {
        // Until the lanes have worked off what an earlier generation left, this source holds their expiry.
        if (revocation == null) {
            clock.report(othersHaveMoved);
        }
    }

    /** The partition's time at {@link #nextOffset}. Any thread may ask. */
    public SourceTime time() {
        return clock.time();
    }

    public long wrongClocks() {
        return clock.wrongClocks();
    }

    /** The bad record before which this task has stopped reading. What came before it can still be committed. */
    public @Nullable WeirException stoppedBy() {
        return reading ? null : badRecord;
    }

    @Override
    Progress progress() {
        Progress progress = progress(
                clock.finishedState(),
                new Generation(generation, context.program().id(), generationStart, askedEnd, revocation),
                Checkpoint.EMPTY);
        // The counts of outputs that the job has dropped may not crowd the offset's metadata.
        progress.ledger()
                .limitOutputs(OutputKeys.MAX_OUTPUTS, context.program().plan().aliases());
        return progress;
    }

    /** Gives up the waiting rows, which the partition's next owner reads again. */
    void close() {
        waiting.forEach(run -> context.waitingMemory().remove(run.messages));
    }
}
