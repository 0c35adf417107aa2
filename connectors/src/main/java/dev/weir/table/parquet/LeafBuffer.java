package dev.weir.table.parquet;

import dev.weir.format.scalar.Bytes;
import dev.weir.row.ByteWriter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * One leaf column of some rows. Values are already in Parquet's PLAIN encoding, but for booleans, which take a byte
 * each. Most entries are a value that starts a row, so levels are kept only for the others: each with the number of
 * ordinary entries before it. Every {@code add} returns about how many bytes it took.
 */
final class LeafBuffer {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int USUAL_LEVEL_BYTES = 3;

    private final int maxDefinition;
    private final ByteWriter levels = new ByteWriter(0);

    /** Not in a {@link ByteWriter}: each value of a wide, partitioned table would miss the cache once more for it. */
    private byte[] values = {};

    private int size;
    private int ordinary;
    private int earlierEntries;
    private int absent;

    LeafBuffer(int maxDefinition) {
        this.maxDefinition = maxDefinition;
    }

    /** Adds the lowest {@code width} bytes of a word. */
    int addWord(int repetition, long word, int width) {
        LONGS.set(reserve(Long.BYTES), size, word);
        size += width;
        return width + addValueLevels(repetition);
    }

    int addSized(int repetition, byte[] bytes, int offset, int length) {
        int at = size;
        byte[] array = reserve(Integer.BYTES + length + Bytes.SHORT_COPY);
        INTS.set(array, at, length);
        Bytes.copyWithSlack(bytes, offset, array, at + Integer.BYTES, length);
        size = at + Integer.BYTES + length;
        return Integer.BYTES + length + addValueLevels(repetition);
    }

    int addWideDecimal(int repetition, BigDecimal value, int width) {
        byte[] digits = value.unscaledValue().toByteArray();
        int firstDigit = size + width - digits.length;
        Arrays.fill(reserve(width), size, firstDigit, (byte) (digits[0] >> Byte.SIZE));
        System.arraycopy(digits, 0, values, firstDigit, digits.length);
        size += width;
        return width + addValueLevels(repetition);
    }

    private byte[] reserve(int count) {
        if (count > values.length - size) {
            values = Arrays.copyOf(values, Math.max(Math.addExact(size, count), values.length * 2));
        }
        return values;
    }

    private int addValueLevels(int repetition) {
        if (repetition == 0) {
            ordinary++;
            return 0;
        }
        return addLevels(repetition, maxDefinition);
    }

    int addLevels(int repetition, int definition) {
        levels.writeUnsigned(ordinary);
        levels.writeUnsigned(repetition);
        levels.writeUnsigned(definition);
        earlierEntries += ordinary + 1;
        ordinary = 0;
        absent += definition < maxDefinition ? 1 : 0;
        return USUAL_LEVEL_BYTES;
    }

    /** Empties the leaves into a block: the number of rows, and then what {@link LeafSegment#read} takes for each leaf. */
    static byte[] drain(int rows, LeafBuffer[] leaves, IntFunction<byte[]> arrays) {
        int size = Integer.BYTES;
        for (LeafBuffer leaf : leaves) {
            size += 4 * Integer.BYTES + leaf.levels.size() + leaf.size;
        }
        ByteBuffer block = ByteBuffer.wrap(arrays.apply(size)).putInt(rows);
        for (LeafBuffer leaf : leaves) {
            leaf.drainTo(block);
        }
        return block.array();
    }

    private void drainTo(ByteBuffer block) {
        block.putInt(earlierEntries + ordinary).putInt(earlierEntries + ordinary - absent);
        block.putInt(levels.size()).putInt(size);
        block.put(levels.array(), 0, levels.size()).put(values, 0, size);
        levels.clear();
        size = 0;
        ordinary = 0;
        earlierEntries = 0;
        absent = 0;
    }
}
