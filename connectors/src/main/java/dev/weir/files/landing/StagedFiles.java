package dev.weir.files.landing;

import dev.weir.error.BadRecordException;
import dev.weir.error.WeirException;
import dev.weir.files.output.DataFiles;
import dev.weir.files.output.RowWriter;
import dev.weir.row.Row;
import dev.weir.row.RowCodec;
import dev.weir.table.Constraints;
import dev.weir.type.StructType;
import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns the records that follow one manifest into the staged files of the next. */
final class StagedFiles implements AutoCloseable {
    /** Bounds the work that a crash repeats, unless one file is to be larger. */
    private static final long MAX_BYTES = 1L << 30;
    /** One more record can't take this past the limit of {@link DataFiles}. */
    private static final int MAX_FOLDERS = 10_000;

    /** The files, which have the columns of the first record. */
    private record FilesInProgress(String columns, DataFiles files, RowWriter writer, RowCodec codec, Row row) {}

    private final LandingTable table;
    private final int partition;
    private final CommitManifest previous;
    private final String id = UUID.randomUUID().toString();
    private @Nullable FilesInProgress output;
    private long bytes;
    private long end;
    private boolean finished;

    StagedFiles(LandingTable table, int partition, CommitManifest previous) {
        this.table = table;
        this.partition = partition;
        this.previous = previous;
    }

    /** False if the record must wait for the next manifest. */
    boolean add(WaitingRows.PackedRows pack) {
        if (output == null) {
            output = open(pack.columns());
        }
        if (bytes >= Math.max(MAX_BYTES, table.maxFileBytes())
                || output.files.partitionCount() >= MAX_FOLDERS
                || !pack.columns().equals(output.columns)) {
            return false;
        }
        try {
            for (int i = 0; i < pack.count(); i++) {
                output.codec.read(pack.rows(), output.row);
                output.writer.write(output.row);
            }
        } catch (BadRecordException e) {
            throw new WeirException(
                    e.error(),
                    "The table has changed since a row was accepted for it, and the row can't land: " + e.detail(),
                    e);
        }
        bytes += pack.bytes();
        end = pack.end();
        return true;
    }

    private FilesInProgress open(String columns) {
        StructType schema = table.columnsOf(columns);
        Constraints constraints = table.validate(schema);
        DataFiles files = table.stage(partition, previous.number() + 1, schema, id);
        return new FilesInProgress(
                columns, files, files.newLoneRowWriter(constraints), new RowCodec(schema), new Row(schema.size()));
    }

    /** Ends the files, or gives null if no record came. From here on a manifest may name them, so closing leaves them. */
    @Nullable
    CommitManifest finish() {
        if (output == null) {
            return null;
        }
        CommitManifest manifest = new CommitManifest(
                previous.number() + 1,
                end,
                output.files.finish().stream().map(table::itemOf).toList());
        finished = true;
        return manifest;
    }

    @Override
    public void close() throws IOException {
        if (output != null) {
            output.files.close();
            if (!finished) {
                table.manifests(partition).deleteStaged(name -> name.contains(id));
            }
        }
    }
}
