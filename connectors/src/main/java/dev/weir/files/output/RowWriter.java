package dev.weir.files.output;

import dev.weir.error.BadRecordException;
import dev.weir.row.ByteWriter;
import dev.weir.row.Row;
import dev.weir.table.ByteDictionary;
import dev.weir.table.ColumnarFormat;
import dev.weir.table.Constraints;
import dev.weir.table.FileEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One thread's way into a set of {@link DataFiles}. It collects rows by partition without any lock, and hands them over
 * in blocks.
 */
public final class RowWriter {

    /** About what an empty buffer takes for each column. */
    private static final int BYTES_PER_COLUMN = 160;

    private final DataFiles files;
    private final Consumer<PartitionBuffer.DueRows> encoder;
    private final Constraints constraints;
    private final Constraints valueLimits;
    private final int columns;
    private final BiConsumer<Row, ByteWriter> keys;
    private final ByteWriter key = new ByteWriter();
    private final long budget;
    private final List<Pending> pending = new ArrayList<>();
    private ByteDictionary partitions = new ByteDictionary();
    private long footprint;
    private PartitionBuffer.@Nullable DueRows due;
    private final FileEncoder.@Nullable RowBuffer trial;

    /** The rows of one partition that haven't been handed over. */
    private static final class Pending {
        final PartitionBuffer partition;
        final FileEncoder.RowBuffer buffer;
        int rows;
        int bytes;
        int mostBytes;

        Pending(PartitionBuffer partition, FileEncoder.RowBuffer buffer) {
            this.partition = partition;
            this.buffer = buffer;
        }
    }

    RowWriter(
            DataFiles files,
            Consumer<PartitionBuffer.DueRows> encoder,
            TableLayout layout,
            Constraints constraints,
            long budget) {
        this.constraints = constraints;
        this.valueLimits = layout.valueLimits;
        this.files = files;
        this.encoder = encoder;
        this.columns = layout.dataSlots.length;
        this.keys = layout.partitioner().newKeyWriter();
        this.budget = budget;
        // A columnar format's limits are all in the constraints, while others show theirs only as they encode.
        this.trial = layout.spec.format().fileFormat() instanceof ColumnarFormat ? null : files.newBuffer();
    }

    /** Refuses a row that {@link #write} would refuse, and keeps nothing of it. */
    public void check(Row row) {
        constraints.check(row);
        valueLimits.check(row);
        Pending unused = pendingFor(row);
        if (trial != null) {
            trial.add(row);
            trial.drain();
        }
    }

    /**
     * Copies the schema's slots of the row.
     *
     * @throws BadRecordException if the table can't hold the row, of which nothing is then written
     */
    public void write(Row row) {
        add(row);
        writeDueRows();
    }

    /** As {@link #write}, but one row group that falls due is left for {@link #writeDueRows}, since it takes long. */
    public void add(Row row) {
        constraints.check(row);
        valueLimits.check(row);
        Pending target = pendingFor(row);
        target.bytes += target.buffer.add(row);
        target.rows++;
        if (target.bytes > target.mostBytes) {
            // Buffers double as they grow, and never shrink.
            footprint += 2L * (target.bytes - target.mostBytes);
            target.mostBytes = target.bytes;
        }
        if (target.bytes >= DataFiles.BLOCK_BYTES) {
            handOver(target);
        }
        if (footprint > budget) {
            flush();
        }
    }

    private Pending pendingFor(Row row) {
        key.clear();
        keys.accept(row, key);
        int id = partitions.idOf(key.array(), 0, key.size());
        if (id == pending.size()) {
            try {
                pending.add(new Pending(files.partitionOf(row), files.newBuffer()));
            } catch (BadRecordException e) {
                partitions.removeLast();
                throw e;
            }
            footprint += key.size() + (long) BYTES_PER_COLUMN * (columns + 1);
        }
        return pending.get(id);
    }

    private void handOver(Pending full) {
        if (full.rows > 0) {
            PartitionBuffer.DueRows next =
                    files.add(full.partition, new RowBlock(full.buffer.drain(files::arrayFor), full.rows));
            full.rows = 0;
            full.bytes = 0;
            if (next != null) {
                writeDueRows();
                due = next;
            }
        }
    }

    public boolean hasDueRows() {
        return due != null;
    }

    public void writeDueRows() {
        PartitionBuffer.DueRows rows = due;
        if (rows != null) {
            due = null;
            encoder.accept(rows);
        }
    }

    /** Hands over every row, and lets go of the buffers. */
    void flush() {
        pending.forEach(this::handOver);
        writeDueRows();
        pending.clear();
        partitions = new ByteDictionary();
        footprint = 0;
    }
}
