package dev.weir.table.orc;

import dev.weir.row.Row;
import dev.weir.row.Utf8;
import dev.weir.storage.FileCursor;
import dev.weir.storage.Storage;
import dev.weir.table.ColumnRange;
import dev.weir.table.ColumnarFile;
import dev.weir.table.GroupedFile;
import dev.weir.table.RowGroups;
import dev.weir.type.DataType;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.DateColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.OrcFile.ReaderOptions;
import org.apache.orc.OrcFile.WriterVersion;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.apache.orc.TimestampColumnStatistics;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ReaderImpl;
import org.jspecify.annotations.Nullable;

/** Reads ORC through orc-core, with each stripe as a group of rows. */
public final class OrcFile implements RowGroups {
    /** Statistics hold times to the millisecond, and those of older writers can be a second off before 1970. */
    private static final long INSTANT_SLACK_MILLIS = 2000;

    private final FileCursor cursor;
    private final ReaderImpl reader;
    private final TypeDescription schema;
    private final List<String> names;
    private final List<StripeInformation> stripes;
    private final boolean bySpark;
    private @Nullable List<StripeStatistics> statistics;

    private OrcFile(FileCursor cursor) throws IOException {
        this.cursor = cursor;
        if (cursor.size() == 0) {
            throw new IOException("it is empty");
        }
        this.reader = new ReaderImpl(
                new Path("it"),
                new ReaderOptions(new Configuration(false))
                        .filesystem(new CursorFileSystem(cursor))
                        .maxLength(cursor.size())
                        .useUTCTimestamp(true)
                        .convertToProlepticGregorian(true));
        this.schema = reader.getSchema();
        this.stripes = reader.getStripes();
        this.bySpark = reader.hasMetadataValue("org.apache.spark.version");
        if (schema.getCategory() != TypeDescription.Category.STRUCT) {
            throw new IOException("its rows are not structs");
        } else if (stripes.stream().anyMatch(stripe -> stripe.getNumberOfRows() < 0)
                || stripes.stream()
                                .mapToLong(StripeInformation::getNumberOfRows)
                                .sum()
                        != reader.getNumberOfRows()) {
            throw new IOException("its row counts don't agree");
        } else if (reader.getColumnEncryptionKeys().length > 0) {
            throw new IOException("it has encrypted columns, and weir has no keys");
        }
        this.names = schema.getFieldNames();
    }

    public static ColumnarFile open(Storage storage, String path) {
        return new GroupedFile(path, "ORC", () -> FileCursor.openFor(storage, path, OrcFile::new));
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public DataType type(int column) {
        return OrcTypes.fromOrc(schema.getChildren().get(column), bySpark);
    }

    @Override
    public int groupCount() {
        return stripes.size();
    }

    @Override
    public long rowCount(int group) {
        return stripes.get(group).getNumberOfRows();
    }

    @Override
    public ColumnRange range(int group, int column) throws IOException {
        if (statistics == null) {
            statistics = reader.getStripeStatistics();
        }
        if (statistics.size() != stripes.size() || !reader.getWriterVersion().includes(WriterVersion.ORC_135)) {
            return ColumnRange.UNKNOWN;
        }
        TypeDescription type = schema.getChildren().get(column);
        ColumnStatistics known = statistics.get(group).getColumnStatistics()[type.getId()];
        boolean hasValues = known.getNumberOfValues() > 0;
        return new ColumnRange(
                hasValues ? bounds(type, known) : new Row(2), known.hasNull(), hasValues || !known.hasNull());
    }

    private static Row bounds(TypeDescription type, ColumnStatistics known) {
        Row bounds = new Row(2);
        if (known instanceof IntegerColumnStatistics integers && integers.getMinimum() <= integers.getMaximum()) {
            bounds.setLong(0, integers.getMinimum());
            bounds.setLong(1, integers.getMaximum());
        } else if (known instanceof DateColumnStatistics dates && dates.getMinimumLocalDate() != null) {
            bounds.setLong(0, dates.getMinimumDayOfEpoch());
            bounds.setLong(1, dates.getMaximumDayOfEpoch());
        } else if (known instanceof StringColumnStatistics texts
                && type.getCategory() == TypeDescription.Category.STRING
                && texts.getLowerBound() != null
                && texts.getUpperBound() != null) {
            bounds.setObject(0, Utf8.of(texts.getLowerBound()));
            bounds.setObject(1, Utf8.of(texts.getUpperBound()));
        } else if (known instanceof TimestampColumnStatistics times && times.getMinimumUTC() != null) {
            // A plain TIMESTAMP's bounds are local times, in a zone that isn't known here.
            long slack = INSTANT_SLACK_MILLIS
                    + (type.getCategory() == TypeDescription.Category.TIMESTAMP ? TimeUnit.DAYS.toMillis(1) : 0);
            bounds.setLong(
                    0, TimeUnit.MILLISECONDS.toMicros(times.getMinimumUTC().getTime() - slack));
            bounds.setLong(
                    1, TimeUnit.MILLISECONDS.toMicros(times.getMaximumUTC().getTime() + slack));
        }
        return bounds;
    }

    @Override
    public Rows load(int group, int[] columns) throws IOException {
        if (columns.length == 0) {
            return row -> {};
        }
        return new StripeRows(reader, cursor, stripes.get(group), columns, bySpark);
    }

    @Override
    public void close() throws IOException {
        try (cursor) {
            reader.close();
        }
    }
}
