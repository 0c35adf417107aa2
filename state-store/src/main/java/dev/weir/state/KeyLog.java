package dev.weir.state;

import dev.weir.error.WeirException;
import dev.weir.pipeline.EventTimes;
import dev.weir.pipeline.KeyStore;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The kept keys, whole, in a log in the order of their arrival, with an index of hashes over it. A new key costs one
 * probe of the index and an append. Only a likely duplicate is read back, and then its bytes decide.
 *
 * <p>Keys arrive roughly in the order of their times, so they expire by cutting off the head of the log.
 */
final class KeyLog implements KeyStore {
    /** Bounds the copying in one call of {@link #expire}, which is a part of one transaction. */
    private static final int MAX_SPANS_MOVED = 512;

    private final PagedLog log;
    private final BlockStore spill;
    private final StateMemory memory;
    private final long reach;
    private final @Nullable TimeSpans spans;
    private final KeyEntry sought = new KeyEntry();
    private final KeyEntry found = new KeyEntry();
    private final LongPredicate holdsCopy = this::holdsCopy;
    private KeyIndex index;
    private long head;
    private long expiredBefore = Long.MIN_VALUE;

    /** Takes over the keys that the log holds from {@code head} on. */
    KeyLog(PagedLog log, long head, BlockStore spill, StateMemory memory, long reach, boolean expiring) {
        this.log = log;
        this.head = head;
        this.spill = spill;
        this.memory = memory;
        this.reach = reach;
        this.spans = expiring ? new TimeSpans() : null;
        this.index = new KeyIndex(head, spill, memory);
        log.limitCache(() -> memory.heapShare() - index.bytes());
        indexAll(spans);
    }

    @Override
    public void expect(byte[] key, int offset, int length, long time) {
        long keyHash = KeyHash.of(key, offset, length);
        long first = period(EventTimes.plus(time, -reach));
        long last = period(EventTimes.plus(time, reach));
        index.expect(KeyHash.mix(keyHash, first));
        if (last != first) {
            index.expect(KeyHash.mix(keyHash, last));
        }
    }

    @Override
    public boolean addIfAbsent(byte[] key, int offset, int length, long time) {
        sought.set(key, offset, length, time);
        long keyHash = KeyHash.of(key, offset, length);
        long first = period(EventTimes.plus(time, -reach));
        long last = period(EventTimes.plus(time, reach));
        if (index.anyMatch(KeyHash.mix(keyHash, first), holdsCopy)
                || (last != first && index.anyMatch(KeyHash.mix(keyHash, last), holdsCopy))) {
            return false;
        }
        append(sought, keyHash);
        return true;
    }

    @Override
    public long expiredBefore() {
        return expiredBefore;
    }

    /** The position of the oldest entry that is still needed. */
    long head() {
        return head;
    }

    /** Shrinks to the store's share of the memory, which falls when a worker takes on more lanes. */
    void fitMemory() {
        index.fit(head);
        log.fitCache();
    }

    /** Lets the keys before {@code time} go. */
    void expire(long time) {
        expiredBefore = Math.max(expiredBefore, time);
        if (spans == null) {
            return;
        }
        head = spans.removeExpired(expiredBefore, head);
        // One key from a wrong clock would hold the head for years. Once most of the log is dead, such keys move on.
        for (long count = Math.min(MAX_SPANS_MOVED, spans.surplusOfExpired(expiredBefore)); count > 0; count--) {
            moveLiveKeys(spans.removeOldest());
        }
    }

    private void moveLiveKeys(TimeSpans.Span span) {
        while (head < span.end) {
            sought.read(log, head);
            head += sought.size();
            if (sought.time() >= expiredBefore) {
                append(sought, sought.keyHash());
            }
        }
    }

    private void append(KeyEntry entry, long keyHash) {
        long position = log.end();
        if (!index.canAddress(position)) {
            rebaseIndex();
        }
        entry.appendTo(log);
        index.add(KeyHash.mix(keyHash, period(entry.time())), position, head);
        if (spans != null) {
            spans.add(position, entry.size(), entry.time());
        }
    }

    private void rebaseIndex() {
        if (log.end() - head > IndexEntry.MAX_PLACE / 2) {
            throw new WeirException(StateError.STATE_TOO_LARGE, StateError.STATE_TOO_LARGE.meaning());
        }
        index = new KeyIndex(head, spill, memory);
        indexAll(null);
    }

    private void indexAll(@Nullable TimeSpans newSpans) {
        for (long position = head; position < log.end(); position += found.size()) {
            found.read(log, position);
            index.add(KeyHash.mix(found.keyHash(), period(found.time())), position, head);
            if (newSpans != null) {
                newSpans.add(position, found.size(), found.time());
            }
        }
    }

    private boolean holdsCopy(long position) {
        if (position < head) {
            return false;
        }
        found.read(log, position);
        return found.time() >= EventTimes.plus(sought.time(), -reach)
                && found.time() <= EventTimes.plus(sought.time(), reach)
                && found.hasKeyOf(sought);
    }

    /**
     * A key is hashed together with the period of its time. A period is longer than the times that one check covers,
     * so a check looks into two at most, and a key with a million kept times is as quick as any other.
     */
    private long period(long time) {
        return reach == 0 ? time : Math.floorDiv(time, 4 * reach);
    }
}
