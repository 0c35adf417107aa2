package dev.weir.kafka.task;

import static java.util.Objects.requireNonNull;

import dev.weir.kafka.stored.Generation;
import dev.weir.kafka.stored.Progress;
import dev.weir.kafka.stored.ShuffleRecord;
import dev.weir.kafka.stored.SourceTime;
import dev.weir.pipeline.Deduplicator;
import dev.weir.pipeline.EventTimes;
import dev.weir.pipeline.KeyQuery;
import dev.weir.pipeline.PartitionWatermark;
import dev.weir.pipeline.Position;
import dev.weir.pipeline.Verdict;
import dev.weir.plan.Dedup;
import dev.weir.row.ByteReader;
import dev.weir.state.PartitionState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one lane's keys, and answers the questions in its partition of the shuffle topic. This worker's sources also
 * call it from their own threads, so its state is behind its lock.
 */
public final class LaneTask extends Task {
    /** How many keys of a pack are looked up together. See {@link Deduplicator#expect}. */
    private static final int LOOK_AHEAD = 64;

    private final TaskContext context;
    private final PartitionState state;
    private final Deduplicator deduplicator;
    private final long reach;
    private final ChangelogWriter changelog;
    private final ExpiryTracker expiry = new ExpiryTracker();
    private final List<KeyQuery> queries = new ArrayList<>();
    private boolean timeHasMoved;
    private long changelogNeededFrom;
    private int nextInPoll;
    private volatile @Nullable KeyLoad load;
    private volatile boolean called;

    LaneTask(TopicPartition partition, Progress start, PartitionState state, TaskContext context) {
        super(partition, start);
        Dedup dedup = requireNonNull(context.program().dedup());
        this.context = context;
        this.state = state;
        this.deduplicator = new Deduplicator(dedup, state.keys());
        this.reach = dedup.reach();
        this.changelog = new ChangelogWriter(
                context.transactions(),
                requireNonNull(context.shuffle()).changelog().topic().partition(partition.partition()));
    }

    @Override
    public boolean hasWork() {
        KeyLoad loading = load;
        return loading != null ? loading.hasWorkFor(this) : peekUnread() != null;
    }

    @Override
    public void takeTurn(BooleanSupplier mustYield) {
        KeyLoad loading = load;
        if (loading != null) {
            loading.takeTurn(mustYield);
            return;
        }
        PolledRecords polled = requireNonNull(peekUnread());
        while (nextInPoll < polled.size()) {
            int index = nextInPoll++;
            handle(requireNonNull(polled.value(index)));
            changelog.sendQueued();
            advanceTo(polled.offset(index) + 1, polled.leaderEpoch(index));
            if (mustYield.getAsBoolean()) {
                return;
            }
        }
        advanceTo(polled.next().offset(), polled.next().leaderEpoch());
        nextInPoll = 0;
        removeUnread();
    }

    /** Whether the lane still reads the {@code against} table. Until it has, its questions wait in its inbox. */
    public boolean isLoading() {
        return load != null;
    }

    void beginLoad(KeyLoad shared) {
        load = shared;
    }

    synchronized void load(KeyQuery key) {
        state.keys().add(key);
        if (state.undrainedBytes() >= PartitionState.CHANGE_BYTES) {
            state.drainChanges(PartitionState.CHANGE_BYTES, changelog::queue);
            changelog.sendQueued();
            context.outbox().demandCommit();
        }
    }

    synchronized void endLoad(long table) {
        state.markLoaded(table);
        load = null;
    }

    private synchronized void handle(byte[] value) {
        if (ShuffleRecord.holdsRows(value)) {
            context.shuffledRows().finish(value, deduplicator, uncommitted);
        } else if (!ShuffleRecord.holdsVerdicts(value)) {
            ShuffleRecord record = ShuffleRecord.decode(value);
            if (record instanceof ShuffleRecord.Questions questions) {
                answer(judge(questions), questions.urgent());
            } else if (record instanceof ShuffleRecord.Revoke revoke) {
                state.revoke(revoke.revocation().source(), revoke.revocation().fromOffset());
                answer(new ShuffleRecord.Verdicts(revoke.id(), partition.partition(), List.of(), List.of()), true);
            } else if (record instanceof ShuffleRecord.TimeReport report) {
                onTime(report.source(), report.time());
            }
        }
        state.drainChanges(PartitionState.CHANGE_BYTES, changelog::queue);
    }

    private ShuffleRecord.Verdicts judge(ShuffleRecord.Questions questions) {
        ByteReader pack = new ByteReader(questions.queries());
        List<Position> originals = new ArrayList<>();
        List<Verdict> verdicts = new ArrayList<>();
        while (pack.hasMore()) {
            int count = 0;
            for (; count < LOOK_AHEAD && pack.hasMore(); count++) {
                if (count == queries.size()) {
                    queries.add(new KeyQuery());
                }
                ShuffleRecord.readQuery(pack, queries.get(count));
                deduplicator.expect(queries.get(count));
            }
            for (KeyQuery query : queries.subList(0, count)) {
                Verdict verdict = deduplicator.judge(query);
                verdicts.add(verdict);
                if (questions.wantsOriginals() && verdict == Verdict.DUPLICATE) {
                    originals.add(deduplicator.original());
                }
                query.clear();
            }
        }
        return new ShuffleRecord.Verdicts(questions.id(), partition.partition(), verdicts, originals);
    }

    private void answer(ShuffleRecord.Verdicts answer, boolean urgent) {
        context.outbox().sendAwaited(answer.id().replyLane(), answer, urgent);
    }

    /** Gives verdicts to the rows of one of this worker's sources. Both commit in one transaction. */
    void judge(Collection<HeldRow> rows, boolean wantsOriginals) {
        synchronized (this) {
            called = true;
            giveVerdicts(rows, wantsOriginals);
            called = false;
        }
        changelog.sendQueued();
    }

    /** Answers by a call the questions that such a source had to queue, as after a rebalance. */
    ShuffleRecord.Verdicts judgeQueued(ShuffleRecord.Questions questions) {
        ShuffleRecord.Verdicts answer;
        synchronized (this) {
            answer = judge(questions);
            state.drainChanges(PartitionState.CHANGE_BYTES, changelog::queue);
        }
        changelog.sendQueued();
        return answer;
    }

    /** Whether a source is probably in {@link #judge}, so that another would do better to call other lanes first. */
    boolean isBeingCalled() {
        return called;
    }

    private void giveVerdicts(Collection<HeldRow> rows, boolean wantsOriginals) {
        for (HeldRow row : rows) {
            deduplicator.expect(row.query);
        }
        for (HeldRow row : rows) {
            row.verdict = deduplicator.judge(row.query);
            if (wantsOriginals && row.verdict == Verdict.DUPLICATE) {
                row.original = deduplicator.original();
            }
        }
        state.drainChanges(PartitionState.CHANGE_BYTES, changelog::queue);
    }

    synchronized void onTime(TopicPartition source, SourceTime time) {
        timeHasMoved |= expiry.onTime(source, time);
    }

    synchronized OptionalLong slowestReader(Collection<TopicPartition> sources) {
        return expiry.slowestReader(sources);
    }

    /** What this lane last heard of each input partition. */
    public synchronized Map<TopicPartition, SourceTime> sourceTimes() {
        return expiry.times();
    }

    /** Whether a watermark has moved since this was last asked. */
    synchronized boolean takeTimeHasMoved() {
        boolean moved = timeHasMoved;
        timeHasMoved = false;
        return moved;
    }

    synchronized void beforeCommit(Collection<TopicPartition> sources) {
        if (context.program().expires()) {
            state.expire(EventTimes.plus(expiry.advance(sources), -reach));
        }
        state.drainChanges(1, changelog::queue);
        changelog.sendQueued();
    }

    synchronized void checkChangelog() {
        changelog.checkContinues(state.changelogEnd());
    }

    @Override
    synchronized Progress progress() {
        return progress(PartitionWatermark.State.NONE, Generation.FIRST, state.checkpoint());
    }

    @Override
    synchronized void afterCommit() {
        super.afterCommit();
        changelog.afterCommit().ifPresent(state::committed);
        state.releaseExpired().ifPresent(offset -> changelogNeededFrom = offset);
    }

    /** The offsets before which this lane's partitions hold nothing that is needed. */
    public synchronized Map<TopicPartition, Long> purgeable() {
        return Map.of(partition, committed().offset(), changelog.partition(), changelogNeededFrom);
    }

    synchronized void close() {
        Optional.ofNullable(load).ifPresent(shared -> shared.leave(this));
        state.close();
    }
}
