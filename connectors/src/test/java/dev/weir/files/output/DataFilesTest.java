package dev.weir.files.output;

import static dev.weir.table.Tables.row;
import static dev.weir.table.Tables.schema;
import static dev.weir.table.Tables.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.row.Utf8;
import dev.weir.table.Constraints;
import dev.weir.table.DataFile;
import dev.weir.table.Tables;
import dev.weir.type.StructType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFilesTest {
    private static final StructType SCHEMA = schema("id INT, k STRING, note STRING");

    @TempDir
    Path folder;

    @Test
    void spilledRowsKeepTheirOrderAndShareOneFile() throws IOException {
        List<DataFile> files = write(30_000, 150, "output.partitionBy=k");

        assertThat(files).hasSize(150).allMatch(file -> file.rows() == 200);
        assertThat(Tables.read(folder + "/k=ü7", schema("id INT")).subList(0, 3))
                .containsExactly("7", "157", "307");
        assertThat(Tables.read(folder + "/k=ü7", schema("id INT")))
                .isSortedAccordingTo(Comparator.comparingInt(Integer::parseInt));
    }

    @Test
    void filesRollBySize() throws IOException {
        List<DataFile> files = write(20_000, 1, "output.maxFileBytes=500k", "output.compression=none");

        assertThat(files).hasSizeGreaterThan(2).allSatisfy(file -> {
            assertThat(file.bytes()).isEqualTo(Files.size(Path.of(file.path()))).isLessThan(1_100_000);
        });
        assertThat(Tables.read(folder, schema("id INT")))
                .isEqualTo(
                        IntStream.range(0, 20_000).mapToObj(Integer::toString).toList());
    }

    @Test
    void aLoneWritersRowGroupsKeepTheirOrderInOneFile() throws Exception {
        try (DataFiles files = files(this::inFolder)) {
            writeRows(files.newLoneRowWriter(Constraints.NONE), 100_000, 1);

            assertThat(files.finish()).hasSize(1);
        }
        assertThat(Tables.duck(
                        "SELECT count(DISTINCT row_group_id) > 5 FROM parquet_metadata('" + folder + "/*.parquet')"))
                .containsExactly("true");
        assertThat(Tables.read(folder, schema("id INT")))
                .isEqualTo(
                        IntStream.range(0, 100_000).mapToObj(Integer::toString).toList());
    }

    @Test
    void aLoneWriterHearsOfARowGroupThatFailed() throws IOException {
        Path blocked = Files.createFile(folder.resolve("blocked"));
        DataFiles.Placement firstBlocked =
                (below, name) -> (name.startsWith("part-00000") ? blocked : folder) + "/" + name;
        try (DataFiles files = files(firstBlocked)) {
            // These fill one row group, whose failure no later write is there to meet.
            writeRows(files.newLoneRowWriter(Constraints.NONE), 11_000, 1);

            assertThatThrownBy(files::finish).hasMessageContaining("blocked");
        }
    }

    @Test
    void manyPartitionsAndThreadsFitASmallHeapInAnyLocale() throws Exception {
        ProcessBuilder child = Tables.java("-Xmx256m", ManyPartitions.class, folder.resolve("t"));
        child.environment().put("LC_ALL", "C");

        assertThat(child.start().waitFor()).isZero();
        assertThat(Tables.dataFiles(Tables.LOCAL, folder.resolve("t"))).hasSize(2000);
        assertThat(Tables.duck("SELECT count(DISTINCT id), count(*), bool_and(k = 'ü' || id % 2000) FROM '" + folder
                        + "/t/*/*.parquet'"))
                .containsExactly("100000|100000|true");
    }

    /** Writes more bytes than its heap holds. */
    static final class ManyPartitions {
        private ManyPartitions() {}

        public static void main(String[] arguments) {
            int threads = 32;
            Utf8 note = Utf8.of("x".repeat(3000));
            try (TableWriter table =
                    TableWriter.open(arguments[0], SCHEMA, spec("output.partitionBy=k"), List.of(), threads)) {
                Parallel.forEach(IntStream.range(0, threads).boxed().toList(), threads, thread -> {
                    RowWriter writer = table.newRowWriter();
                    for (int id = thread; id < 100_000; id += threads) {
                        writer.write(row(id, "ü" + id % 2000, note));
                    }
                });
                table.commit();
            }
        }
    }

    private List<DataFile> write(int rows, int partitions, String... settings) {
        try (DataFiles files = files(this::inFolder, settings)) {
            writeRows(files.newRowWriter(Constraints.NONE), rows, partitions);
            return files.finish();
        }
    }

    private String inFolder(String below, String name) {
        return folder + "/" + below + name;
    }

    private static DataFiles files(DataFiles.Placement placement, String... settings) {
        TableLayout layout = new TableLayout(SCHEMA, spec(settings));
        return new DataFiles(Tables.LOCAL, layout, "id", placement, 1, 1 << 20);
    }

    private static void writeRows(RowWriter writer, int rows, int partitions) {
        for (int id = 0; id < rows; id++) {
            writer.write(row(id, "ü" + id % partitions, id + "x".repeat(100)));
        }
    }
}
