package dev.weir.files.output;

import dev.weir.error.WeirException;
import dev.weir.row.Row;
import dev.weir.storage.Storage;
import dev.weir.storage.Storages;
import dev.weir.table.Constraints;
import dev.weir.table.DataFile;
import dev.weir.table.FileEncoder;
import dev.weir.table.TableError;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows from many threads as data files, without publishing them. Memory is bounded and files are large however
 * many partitions there are: a partition's rows wait, on disk if they must, until they fill a row group or the end
 * comes.
 */
public final class DataFiles implements AutoCloseable {
    /** A thread hands a partition's rows over once they have this many bytes. */
    static final int BLOCK_BYTES = 128 << 10;

    /** A block ends with a whole row, so it is a little larger. */
    private static final int SPARE_BYTES = BLOCK_BYTES + BLOCK_BYTES / 16;

    private static final int MAX_PARTITIONS = 100_000;
    private static final int MAX_OPEN_FILES = 200;
    private static final long MIB = 1 << 20;
    private static final int BYTES_PER_BLOCK = 64;

    /** Says where a file is written. */
    public interface Placement {
        /** Takes the folder below the table and the name that the file is to have in the end. */
        String pathOf(String folder, String name);
    }

    private final Storage storage;
    private final TableLayout layout;
    private final FileEncoder format;
    private final String id;
    private final Placement placement;
    private final int threads;
    private final long maxFileBytes;
    private final long memoryBudget;
    private final long writerBudget;
    private final long groupBytes;
    private final int maxOpenFiles;

    private final Map<String, PartitionBuffer> partitions = new ConcurrentHashMap<>();
    private final Queue<RowWriter> writers = new ConcurrentLinkedQueue<>();
    private final Set<OpenFile> openFiles = ConcurrentHashMap.newKeySet();
    private final Queue<DataFile> finished = new ConcurrentLinkedQueue<>();
    private final AtomicInteger fileNumbers = new AtomicInteger();
    private final SpillFile spill = new SpillFile();
    private long bytesInMemory;

    /** The lone writer's last row group. */
    private CompletableFuture<Void> encoding = CompletableFuture.completedFuture(null);

    /** Blocks wait through several collections, so those that are written are filled again and never become garbage. */
    private final Deque<byte[]> spare = new ArrayDeque<>();

    /** The files are named {@code part-<number>-<id>.<extension>}. */
    public DataFiles(Storage storage, TableLayout layout, String id, Placement placement, int threads) {
        this(storage, layout, id, placement, threads, Runtime.getRuntime().maxMemory() / 8);
    }

    /** Waiting blocks, row groups being written, and buffers with open files each get {@code share} bytes at most. */
    DataFiles(Storage storage, TableLayout layout, String id, Placement placement, int threads, long share) {
        this.storage = storage;
        this.layout = layout;
        this.format = layout.newEncoder();
        this.id = id;
        this.placement = placement;
        this.threads = threads;
        this.maxFileBytes = layout.spec.maxFileBytes();
        this.memoryBudget = Math.min(share, 64 * MIB);
        this.writerBudget = Math.max(Math.min(share / 2, 64 * MIB) / threads, MIB / 2);
        this.groupBytes = Math.min(maxFileBytes, Math.min(Math.max(share / threads, MIB), 32 * MIB));
        this.maxOpenFiles = (int) Math.min(Math.max(share / 2 / format.bytesPerOpenFile(), 1), MAX_OPEN_FILES);
    }

    /** A way in for one thread, which refuses the rows that break {@code constraints}. */
    public RowWriter newRowWriter(Constraints constraints) {
        return newRowWriter(constraints, this::write);
    }

    /**
     * The same, for a thread that writes these files alone. A second thread encodes its row groups, one at a time so that
     * rows keep their order, and a failure there is thrown by a later write or by {@link #finish}.
     */
    public RowWriter newLoneRowWriter(Constraints constraints) {
        return newRowWriter(constraints, due -> {
            Parallel.await(encoding);
            encoding = Parallel.start(() -> write(due), 0);
        });
    }

    private RowWriter newRowWriter(Constraints constraints, Consumer<PartitionBuffer.DueRows> encoder) {
        RowWriter writer = new RowWriter(this, encoder, layout, constraints, writerBudget);
        writers.add(writer);
        return writer;
    }

    /** How many folders the rows so far fall into. */
    public int partitionCount() {
        return partitions.size();
    }

    FileEncoder.RowBuffer newBuffer() {
        return format.newBuffer(layout.dataSlots);
    }

    byte[] arrayFor(int size) {
        if (size < BLOCK_BYTES || size > SPARE_BYTES) {
            return new byte[size];
        }
        byte[] used = takeSpare();
        return used != null ? used : new byte[SPARE_BYTES];
    }

    private synchronized byte @Nullable [] takeSpare() {
        return spare.poll();
    }

    private synchronized void keepSpare(List<RowBlock> written) {
        for (RowBlock block : written) {
            if (block.bytes().length == SPARE_BYTES
                    && (long) spare.size() * SPARE_BYTES + bytesInMemory < memoryBudget) {
                spare.push(block.bytes());
            }
        }
    }

    PartitionBuffer partitionOf(Row row) {
        PartitionBuffer partition = partitions.computeIfAbsent(
                layout.partitioner().folderOf(row),
                folder -> new PartitionBuffer(folder, layout.partitioner().valuesOf(row)));
        if (partitions.size() > MAX_PARTITIONS) {
            throw new WeirException(
                    TableError.TOO_MANY_PARTITIONS,
                    "output.partitionBy=" + String.join(",", layout.spec.partitionBy())
                            + " gives over 100,000 folders. Partition by a column with fewer values, such as a date.");
        }
        return partition;
    }

    /** Takes over a block. If that makes a row group due, the caller must have it written. */
    synchronized PartitionBuffer.@Nullable DueRows add(PartitionBuffer partition, RowBlock block) {
        long bytes = (long) block.bytes().length + BYTES_PER_BLOCK;
        partition.add(block, bytes);
        bytesInMemory += bytes;
        if (partition.bytesWaiting() >= groupBytes && hasFile(partition)) {
            return takeRows(partition);
        } else if (bytesInMemory <= memoryBudget) {
            return null;
        }
        Optional<PartitionBuffer> largest = partitions.values().stream()
                .filter(other -> other.bytesInMemory() >= Math.min(groupBytes / 8, memoryBudget / 32) && hasFile(other))
                .max(Comparator.comparingLong(PartitionBuffer::bytesInMemory));
        if (largest.isPresent()) {
            return takeRows(largest.get());
        }
        try {
            for (PartitionBuffer small : partitions.values()) {
                small.spillTo(spill);
            }
        } catch (IOException e) {
            throw Storages.failure(System.getProperty("java.io.tmpdir"), e);
        }
        bytesInMemory = 0;
        return null;
    }

    private boolean hasFile(PartitionBuffer partition) {
        return !partition.idleFiles.isEmpty() || openFiles.size() < maxOpenFiles;
    }

    private synchronized PartitionBuffer.DueRows takeRows(PartitionBuffer partition) {
        bytesInMemory -= partition.bytesInMemory();
        return partition.takeRows();
    }

    private void write(PartitionBuffer.DueRows due) {
        List<RowBlock> group = new ArrayList<>();
        long[] bytes = {0};
        SpillFile.BlockConsumer sink = block -> {
            // The slack keeps rows that have just passed the size from ending in a tiny group.
            if (bytes[0] >= groupBytes + groupBytes / 2) {
                writeGroup(due.partition(), group);
                group.clear();
                bytes[0] = 0;
            }
            group.add(block);
            bytes[0] += block.bytes().length;
        };
        try {
            spill.replay(due.lastSpilled(), sink);
            for (RowBlock block : due.blocks()) {
                sink.accept(block);
            }
            if (!group.isEmpty()) {
                writeGroup(due.partition(), group);
            }
        } catch (IOException e) {
            throw failure(due.partition(), e);
        }
    }

    /** A thread that finds the partition's files busy starts another, so that encoding never waits. */
    private void writeGroup(PartitionBuffer partition, List<RowBlock> group) throws IOException {
        OpenFile idle = takeIdleFile(partition);
        OpenFile file = idle != null ? idle : open(partition);
        file.write(group);
        keepSpare(group);
        if (file.bytes() >= maxFileBytes) {
            finish(file);
        } else {
            synchronized (this) {
                partition.idleFiles.push(file);
            }
        }
    }

    private synchronized @Nullable OpenFile takeIdleFile(PartitionBuffer partition) {
        return partition.idleFiles.poll();
    }

    private OpenFile open(PartitionBuffer partition) throws IOException {
        String number = Integer.toString(fileNumbers.getAndIncrement());
        String name = "part-" + "0".repeat(Math.max(0, 5 - number.length())) + number + "-" + id + format.extension();
        OpenFile file = new OpenFile(storage, placement.pathOf(partition.folder, name), name, partition, format);
        openFiles.add(file);
        return file;
    }

    private void finish(OpenFile file) throws IOException {
        finished.add(file.finish());
        openFiles.remove(file);
    }

    /** Writes all that still waits, once every thread has written its last row, and returns the files by path. */
    public List<DataFile> finish() {
        writers.forEach(RowWriter::flush);
        Parallel.await(encoding);
        List<PartitionBuffer> all = new ArrayList<>(partitions.values());
        all.sort(Comparator.comparingLong(PartitionBuffer::bytesWaiting).reversed());
        Parallel.forEach(all, Math.min(threads, maxOpenFiles), partition -> {
            write(takeRows(partition));
            try {
                for (OpenFile file = takeIdleFile(partition); file != null; file = takeIdleFile(partition)) {
                    finish(file);
                }
            } catch (IOException e) {
                throw failure(partition, e);
            }
        });
        return finished.stream()
                .sorted(Comparator.comparing(DataFile::pathInTable))
                .toList();
    }

    /** A file without rows, in the partition of NULLs, from which readers can learn the schema of an empty table. */
    DataFile writeEmptyFile() {
        PartitionBuffer partition = partitionOf(new Row(layout.schema.size()));
        try {
            return open(partition).finish();
        } catch (IOException e) {
            throw failure(partition, e);
        }
    }

    private WeirException failure(PartitionBuffer partition, IOException cause) {
        return Storages.failure(placement.pathOf(partition.folder, ""), cause);
    }

    /** Lets go of whatever is unfinished. Deleting the files is up to the caller. */
    @Override
    public void close() {
        encoding.exceptionally(superseded -> null).join();
        openFiles.forEach(OpenFile::abandon);
        openFiles.clear();
        try {
            spill.close();
        } catch (IOException e) {
            throw Storages.failure(System.getProperty("java.io.tmpdir"), e);
        }
    }
}
