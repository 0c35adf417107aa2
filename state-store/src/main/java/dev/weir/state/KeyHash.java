package dev.weir.state;

import dev.weir.format.scalar.Bytes;
import java.util.concurrent.ThreadLocalRandom;

/** The index's hash. It is never stored, and is seeded anew in each process so that no input is slow for ever. */
final class KeyHash {
    private static final long SEED = ThreadLocalRandom.current().nextLong();
    private static final long OTHER_SEED = ThreadLocalRandom.current().nextLong();
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private KeyHash() {}

    static long of(byte[] key, int offset, int length) {
        long hash = SEED + length * GOLDEN_RATIO;
        int end = offset + length;
        if (length < Long.BYTES) {
            long rest = 0;
            for (int at = offset; at < end; at++) {
                rest = rest << Byte.SIZE | (key[at] & 0xFF);
            }
            return mix(hash, rest);
        }

        int at = offset;
        for (; end - at > 2 * Long.BYTES; at += 2 * Long.BYTES) {
            hash = fold(hash ^ Bytes.word(key, at), OTHER_SEED ^ Bytes.word(key, at + Long.BYTES));
        }
        // The last two words overlap what came before, which spares a loop over single bytes.
        int last = end - Long.BYTES;
        return fold(hash ^ Bytes.word(key, Math.min(at, last)), OTHER_SEED ^ Bytes.word(key, last));
    }

    private static long fold(long one, long other) {
        return Math.multiplyHigh(one, other) ^ (one * other);
    }

    static long mix(long hash, long value) {
        return fold(hash ^ value, GOLDEN_RATIO);
    }
}
