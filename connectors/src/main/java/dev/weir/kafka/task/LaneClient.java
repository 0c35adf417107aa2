package dev.weir.kafka.task;

import static java.util.Objects.requireNonNull;

import dev.weir.kafka.stored.Revocation;
import dev.weir.kafka.stored.ShuffleRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets verdicts for one asker's rows, from each lane in the order of the rows. A lane of this worker is called, and any
 * other is asked through the shuffle topic. It belongs to one task.
 */
public final class LaneClient {
    private static final Logger LOG = LoggerFactory.getLogger(LaneClient.class);
    private static final int PACK_BYTES = 64 << 10;

    /** Requests are lost only if the shuffle topic loses records. Asking again is harmless, so that needn't be known. */
    private static final long ASK_AGAIN_MILLIS = 60_000;

    /** A call's answer needs no pairing with its request. */
    private static final ShuffleRecord.RequestId BY_CALL = new ShuffleRecord.RequestId(0, 0, 0);

    /** The exchange with one lane. */
    private static final class Exchange {
        final int lane;

        /** The rows of the run that is being added. */
        final List<HeldRow> added = new ArrayList<>();

        final Deque<QuestionPack> unasked = new ArrayDeque<>();
        final Deque<QuestionPack> asked = new ArrayDeque<>();
        long epoch = ThreadLocalRandom.current().nextLong();
        long requests;
        long answers;
        long waitingSince;

        /** Whether questions of an earlier epoch may still be in the lane's inbox. Any answer shows that they are not. */
        boolean hasStaleQuestions;

        /** Until the lane has confirmed it. */
        @Nullable
        Revocation revocation;

        Exchange(int lane) {
            this.lane = lane;
        }

        boolean awaitsAnswer() {
            return answers < requests;
        }
    }

    private final TaskContext context;
    private final Shuffle shuffle;
    private final int maxKeyBytes;
    private final boolean byKey;
    private final boolean wantsOriginals;
    private final int replyLane;
    private final IntFunction<@Nullable LaneTask> localLanes;
    private final Exchange[] exchanges;

    /** Answers are sent to the inbox of {@code replyLane}, from where they must be passed to {@link #onVerdicts}. */
    public LaneClient(TaskContext context, int replyLane, IntFunction<@Nullable LaneTask> localLanes) {
        this.context = context;
        this.shuffle = requireNonNull(context.shuffle());
        this.maxKeyBytes = shuffle.maxKeyBytes();
        this.byKey = requireNonNull(context.program().dedup()).shuffle();
        this.wantsOriginals = context.duplicates() != null;
        this.replyLane = replyLane;
        this.localLanes = localLanes;
        this.exchanges = new Exchange[shuffle.lanes()];
        Arrays.setAll(exchanges, Exchange::new);
    }

    /** Has this worker's lanes judge the rows that need a verdict, as far as they can at once, and queues the others' questions. */
    public void add(HeldMessages messages) {
        int index = 0;
        for (HeldRow row : messages.rows) {
            row.index = index++;
            if (HeldMessages.isWaiting(row)) {
                int lane = byKey
                        ? row.query.part(exchanges.length)
                        : Shuffle.laneOf(row.origin.source(), exchanges.length);
                exchanges[lane].added.add(row);
            }
        }
        callLocalLanes();
        for (Exchange exchange : exchanges) {
            for (HeldRow row : exchange.added) {
                queue(exchange, messages, row);
            }
            exchange.added.clear();
        }
    }

    private void queue(Exchange exchange, HeldMessages messages, HeldRow row) {
        int keyBytes = row.query.length();
        if (keyBytes > maxKeyBytes) {
            row.kind = HeldRow.Kind.FAILED;
            row.failure = shuffle.inboxes().tooLarge("the row's dedup key", keyBytes);
            return;
        }
        // A position in the answer may be longer than its question, though never twice as long.
        int room = Math.min(PACK_BYTES, wantsOriginals ? maxKeyBytes / 2 : maxKeyBytes);
        if (exchange.unasked.isEmpty() || exchange.unasked.getLast().bytes() + keyBytes > room) {
            exchange.unasked.add(new QuestionPack());
        }
        exchange.unasked.getLast().add(messages, row);
    }

    /**
     * Has this worker's lanes judge their rows. A call never overtakes a question that is still in the lane's inbox: if
     * that were judged after its row had finished, it could win a key for a row that was dropped.
     */
    void callLocalLanes() {
        callLocalLanes(false);
        callLocalLanes(true);
    }

    private void callLocalLanes(boolean waitsForBusy) {
        for (Exchange exchange : exchanges) {
            boolean hasQuestions = !exchange.added.isEmpty() || !exchange.unasked.isEmpty();
            LaneTask lane = hasQuestions && !exchange.awaitsAnswer() ? callable(exchange) : null;
            if (lane != null && (waitsForBusy || !lane.isBeingCalled())) {
                while (!exchange.unasked.isEmpty()) {
                    QuestionPack pack = exchange.unasked.remove();
                    pack.deliver(lane.judgeQueued(questions(BY_CALL, false, pack)));
                }
                lane.judge(exchange.added, wantsOriginals);
                exchange.added.clear();
            }
        }
    }

    private @Nullable LaneTask callable(Exchange exchange) {
        LaneTask lane = exchange.hasStaleQuestions ? null : localLanes.apply(exchange.lane);
        return lane == null || lane.isLoading() ? null : lane;
    }

    /** Sends the questions for the lanes that can't be called, and any revocation that is due, in the open transaction. */
    public void send() {
        for (Exchange exchange : exchanges) {
            if (exchange.revocation != null && !exchange.awaitsAnswer()) {
                context.outbox()
                        .sendAwaited(
                                exchange.lane,
                                new ShuffleRecord.Revoke(nextRequest(exchange), exchange.revocation),
                                true);
            }
            while (!exchange.unasked.isEmpty() && callable(exchange) == null) {
                QuestionPack pack = exchange.unasked.remove();
                exchange.asked.add(pack);
                boolean urgent = context.waitingMemory().isFilling();
                context.outbox().sendAwaited(exchange.lane, questions(nextRequest(exchange), urgent, pack), urgent);
            }
        }
    }

    private ShuffleRecord.Questions questions(ShuffleRecord.RequestId id, boolean urgent, QuestionPack pack) {
        return new ShuffleRecord.Questions(id, urgent, wantsOriginals, pack.takeQueries());
    }

    private ShuffleRecord.RequestId nextRequest(Exchange exchange) {
        if (!exchange.awaitsAnswer()) {
            exchange.waitingSince = context.clock().millis();
        }
        return new ShuffleRecord.RequestId(replyLane, exchange.epoch, exchange.requests++);
    }

    /** Takes an answer from the reply inbox. One that is meant for another asker is ignored. */
    public void onVerdicts(ShuffleRecord.Verdicts answer) {
        Exchange exchange = exchanges[answer.lane()];
        if (answer.id().epoch() != exchange.epoch) {
            return;
        }
        if (answer.id().sequence() != exchange.answers) {
            askAgain(exchange);
            return;
        }
        exchange.answers++;
        exchange.hasStaleQuestions = false;
        exchange.revocation = null;
        exchange.waitingSince = context.clock().millis();
        // The confirmation of a revocation has no verdicts.
        if (!answer.verdicts().isEmpty()) {
            exchange.asked.remove().deliver(answer);
        }
    }

    /** Starts over with each lane that has been silent for long. The next {@link #send} asks it again. */
    public void retrySilentLanes() {
        long now = context.clock().millis();
        for (Exchange exchange : exchanges) {
            if (exchange.awaitsAnswer() && now - exchange.waitingSince > ASK_AGAIN_MILLIS) {
                LOG.warn(
                        "Lane {} has not answered for a minute, and rows wait for it. Its worker may be away, restoring or loading keys.",
                        exchange.lane);
                askAgain(exchange);
            }
        }
    }

    /** Starts over with every lane, because answers may have been missed, as an earlier owner's are. */
    public void askAllAgain() {
        Arrays.stream(exchanges).forEach(LaneClient::askAgain);
    }

    private static void askAgain(Exchange exchange) {
        while (!exchange.asked.isEmpty()) {
            exchange.unasked.addFirst(exchange.asked.removeLast());
        }
        exchange.epoch = ThreadLocalRandom.current().nextLong();
        exchange.requests = 0;
        exchange.answers = 0;
        exchange.hasStaleQuestions = true;
    }

    /**
     * Has every lane revoke. It goes through the inbox even of a local lane, so that it follows the stale questions that
     * may still be there. No row may be added until it is confirmed.
     */
    void revoke(Revocation revocation) {
        Arrays.stream(exchanges).forEach(exchange -> exchange.revocation = revocation);
    }

    boolean isRevoking() {
        return Arrays.stream(exchanges).anyMatch(exchange -> exchange.revocation != null);
    }
}
