package dev.weir.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.format.RandomRows;
import dev.weir.type.StructType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FlatRowsTest {
    private static final byte[] NO_SOURCE = {};

    private final FlatRows.Builder builder = new FlatRows.Builder();

    @Test
    void givesBackRowsOfAnyTypeInTheirOrder() {
        RandomRows random = new RandomRows(new Random(11));
        for (int round = 0; round < 300; round++) {
            StructType schema = random.schema(3);
            List<Row> rows = Stream.generate(() -> random.row(schema)).limit(10).toList();
            rows.forEach(row -> builder.add(row, NO_SOURCE));
            FlatRows flat = builder.build();
            for (Row row : rows) {
                Row read = new Row(schema.size());
                flat.readNext(read, NO_SOURCE);
                assertThat(encoded(schema, read)).as(schema.sql()).isEqualTo(encoded(schema, row));
            }
        }
    }

    @Test
    void takesRoomOnlyForTextThatIsNotInItsSource() {
        byte[] source = ("x".repeat(5000) + "Zürich").getBytes(UTF_8);
        Row nested = new Row(1);
        nested.setObject(0, new Utf8(source, 5000, 7));
        Row row = new Row(3);
        row.setObject(0, new Utf8(source, 0, 5000));
        row.setObject(1, nested);
        row.setObject(2, Utf8.of("y".repeat(1000)));
        builder.add(row, source);
        FlatRows flat = builder.build();

        Row read = new Row(3);
        flat.readNext(read, source);

        assertThat(flat.bytes()).isBetween(1000L, 1100L);
        assertThat(read.getUtf8(0)).hasToString("x".repeat(5000));
        assertThat(read.getRow(1).getUtf8(0)).hasToString("Zürich");
        assertThat(read.getUtf8(2)).hasToString("y".repeat(1000));
    }

    @Test
    void countsWideDecimals() {
        Row row = new Row(100);
        for (int slot = 0; slot < row.size(); slot++) {
            row.setObject(slot, BigDecimal.valueOf(slot, 18));
        }
        builder.add(row, NO_SOURCE);

        assertThat(builder.build().bytes()).isGreaterThan(100 * 40);
    }

    private static byte[] encoded(StructType schema, Row row) {
        ByteWriter out = new ByteWriter();
        new RowCodec(schema).write(row, out);
        return out.toBytes();
    }
}
