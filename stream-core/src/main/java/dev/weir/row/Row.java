package dev.weir.row;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A row of unboxed slots, which also serves as a struct and as an array. It doesn't know its types: the caller picks
 * the accessor by {@link dev.weir.type.Layout}, and asks {@link #isNull} first.
 *
 * <p>Operators fill one top-level row again for each record. The values in it, nested rows included, never change
 * once they are set, so {@link #copy()} need not be deep.
 */
public final class Row {
    /** Stands in {@link #objects} for a value that is held in {@link #words}. */
    private static final Object PRIMITIVE = new Object();

    private static final long OBJECT_BYTES = 32;
    private static final int SLOT_BYTES = 12;

    private final long[] words;
    private final @Nullable Object[] objects;

    /** A row of NULLs. */
    public Row(int size) {
        this(new long[size], new Object[size]);
    }

    private Row(long[] words, @Nullable Object[] objects) {
        this.words = words;
        this.objects = objects;
    }

    public int size() {
        return words.length;
    }

    public boolean isNull(int slot) {
        return objects[slot] == null;
    }

    public boolean getBoolean(int slot) {
        return words[slot] != 0;
    }

    public int getInt(int slot) {
        return (int) words[slot];
    }

    /** A LONG slot's value, or an INT slot's, widened. */
    public long getLong(int slot) {
        return words[slot];
    }

    public float getFloat(int slot) {
        return Float.intBitsToFloat((int) words[slot]);
    }

    public double getDouble(int slot) {
        return Double.longBitsToDouble(words[slot]);
    }

    public Utf8 getUtf8(int slot) {
        return (Utf8) getObject(slot);
    }

    public byte[] getBinary(int slot) {
        return (byte[]) getObject(slot);
    }

    public BigDecimal getBigDecimal(int slot) {
        return (BigDecimal) getObject(slot);
    }

    /** A struct or an array. */
    public Row getRow(int slot) {
        return (Row) getObject(slot);
    }

    public MapValue getMap(int slot) {
        return (MapValue) getObject(slot);
    }

    public Variant getVariant(int slot) {
        return (Variant) getObject(slot);
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isPrimitive(int slot) {
        return objects[slot] == PRIMITIVE;
    }

    Object getObject(int slot) {
        return requireNonNull(objects[slot]);
    }

    public void setNull(int slot) {
        objects[slot] = null;
    }

    public void setBoolean(int slot, boolean value) {
        setLong(slot, value ? 1 : 0);
    }

    public void setInt(int slot, int value) {
        setLong(slot, value);
    }

    public void setLong(int slot, long value) {
        words[slot] = value;
        objects[slot] = PRIMITIVE;
    }

    public void setFloat(int slot, float value) {
        setLong(slot, Float.floatToRawIntBits(value));
    }

    public void setDouble(int slot, double value) {
        setLong(slot, Double.doubleToRawLongBits(value));
    }

    /** Sets a {@link Utf8}, {@code byte[]}, {@link BigDecimal}, {@link Row}, {@link MapValue} or {@link Variant}, or NULL. */
    public void setObject(int slot, @Nullable Object value) {
        objects[slot] = value;
    }

    /** Takes over a slot of another row, whatever its type. */
    public void setFrom(int slot, Row source, int sourceSlot) {
        words[slot] = source.words[sourceSlot];
        objects[slot] = source.objects[sourceSlot];
    }

    /** Takes over {@code count} neighbouring slots of another row. */
    public void setFrom(int slot, Row source, int sourceSlot, int count) {
        System.arraycopy(source.words, sourceSlot, words, slot, count);
        System.arraycopy(source.objects, sourceSlot, objects, slot, count);
    }

    public void clear() {
        Arrays.fill(objects, null);
    }

    /** About how much heap the row keeps alive, if none of its values shares bytes with another. */
    public long estimatedBytes() {
        return estimatedBytesBeside(null);
    }

    /** The same, without the values that it shares with a row of the same columns, as the rows of one explode do. */
    @SuppressWarnings("ReferenceEquality")
    public long estimatedBytesBeside(@Nullable Row sibling) {
        long bytes = OBJECT_BYTES + (long) SLOT_BYTES * objects.length;
        for (int slot = 0; slot < objects.length; slot++) {
            Object value = objects[slot];
            if (value != PRIMITIVE && (sibling == null || value != sibling.objects[slot])) {
                bytes += estimatedBytesOf(value);
            }
        }
        return bytes;
    }

    static long estimatedBytesOf(@Nullable Object value) {
        if (value instanceof Utf8 text) {
            return OBJECT_BYTES + text.length();
        } else if (value instanceof byte[] binary) {
            return OBJECT_BYTES + binary.length;
        } else if (value instanceof Variant variant) {
            return 2 * OBJECT_BYTES + variant.size();
        } else if (value instanceof BigDecimal) {
            return 2 * OBJECT_BYTES;
        } else if (value instanceof Row nested) {
            return nested.estimatedBytes();
        } else if (value instanceof MapValue map) {
            return map.keys().estimatedBytes() + map.values().estimatedBytes();
        }
        return 0;
    }

    public Row copy() {
        return resized(size());
    }

    /** A copy that is cut short, or filled up with NULLs. */
    public Row resized(int size) {
        return new Row(Arrays.copyOf(words, size), Arrays.copyOf(objects, size));
    }
}
