package dev.weir.row;

import java.util.ArrayList;
import java.util.List;

/**
 * Rows that are put aside, in two arrays. The collector's work grows with the objects that are alive, and a row is three
 * of them, with more for each text and each nested value. Unlike {@link RowCodec}, this copies no text and is never stored.
 */
public final class FlatRows {
    private static final int NULL = 0;
    private static final int WORD = 1;
    private static final int TEXT_IN_SOURCE = 2;
    private static final int ROW = 3;
    private static final int MAP = 4;
    private static final int OBJECT = 5;

    private final ByteReader slots;
    private final Object[] objects;
    private final long bytes;
    private int nextObject;

    private FlatRows(byte[] slots, Object[] objects, long objectBytes) {
        this.slots = new ByteReader(slots);
        this.objects = objects;
        this.bytes = slots.length + objectBytes;
    }

    /** About how much heap the rows take, beside their sources. */
    public long bytes() {
        return bytes;
    }

    /** Fills a row of NULLs with the next one that was added. It must have that one's size and source. */
    public void readNext(Row row, byte[] source) {
        for (int slot = 0; slot < row.size(); slot++) {
            switch (slots.readByte()) {
                case NULL -> {}
                case WORD -> row.setLong(slot, slots.readLong());
                case TEXT_IN_SOURCE -> {
                    long span = slots.readLong();
                    row.setObject(slot, new Utf8(source, (int) (span >>> Integer.SIZE), (int) span));
                }
                case ROW -> row.setObject(slot, readNested(source));
                case MAP -> row.setObject(slot, new MapValue(readNested(source), readNested(source)));
                default -> row.setObject(slot, objects[nextObject++]);
            }
        }
    }

    private Row readNested(byte[] source) {
        Row nested = new Row(slots.readCount());
        readNext(nested, source);
        return nested;
    }

    /** Gathers rows, and can be used again after {@link #build}. */
    public static final class Builder {
        private static final int FIRST_BYTES = 1024;

        private final List<Object> objects = new ArrayList<>();
        private ByteWriter slots = new ByteWriter(FIRST_BYTES);
        private long objectBytes;

        /** {@code source} is the array that most of the row's text points into. The caller keeps it. */
        public void add(Row row, byte[] source) {
            for (int slot = 0; slot < row.size(); slot++) {
                if (row.isNull(slot)) {
                    slots.writeByte(NULL);
                } else if (row.isPrimitive(slot)) {
                    addWord(WORD, row.getLong(slot));
                } else {
                    addObject(row.getObject(slot), source);
                }
            }
        }

        private void addObject(Object value, byte[] source) {
            if (value instanceof Utf8 text && text.array() == source) {
                addWord(TEXT_IN_SOURCE, (long) text.offset() << Integer.SIZE | text.length());
            } else if (value instanceof Row nested) {
                slots.writeByte(ROW);
                addNested(nested, source);
            } else if (value instanceof MapValue map) {
                slots.writeByte(MAP);
                addNested(map.keys(), source);
                addNested(map.values(), source);
            } else {
                slots.writeByte(OBJECT);
                objects.add(value);
                objectBytes += Integer.BYTES + Row.estimatedBytesOf(value);
            }
        }

        private void addWord(int kind, long word) {
            int at = slots.size();
            byte[] array = slots.reserve(1 + Long.BYTES);
            array[at] = (byte) kind;
            ByteWriter.LONGS.set(array, at + 1, word);
            slots.setSize(at + 1 + Long.BYTES);
        }

        private void addNested(Row nested, byte[] source) {
            slots.writeUnsigned(nested.size());
            add(nested, source);
        }

        public FlatRows build() {
            FlatRows rows = new FlatRows(slots.toBytes(), objects.toArray(), objectBytes);
            // One huge row may not leave its buffer behind.
            slots = slots.size() > 1 << 20 ? new ByteWriter(FIRST_BYTES) : slots;
            slots.clear();
            objects.clear();
            objectBytes = 0;
            return rows;
        }
    }
}
