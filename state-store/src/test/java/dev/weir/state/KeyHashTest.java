package dev.weir.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Keys are compared whole, so a poor hash would cost only time, and no other test would notice. */
class KeyHashTest {
    @Test
    void everyByteOfAKeyCountsAndNoneAroundIt() {
        Set<Long> hashes = new HashSet<>();
        for (int length = 0; length <= 50; length++) {
            byte[] bytes = new byte[length + 2];
            long ofZeros = KeyHash.of(bytes, 1, length);
            assertThat(hashes.add(ofZeros)).isTrue();
            for (int at = 0; at < bytes.length; at++) {
                bytes[at] = 1;
                long changed = KeyHash.of(bytes, 1, length);
                boolean inside = at >= 1 && at <= length;
                assertThat(inside ? hashes.add(changed) : changed == ofZeros).isTrue();
                bytes[at] = 0;
            }
        }
    }

    @Test
    void countedKeysSpreadOverTheShardsAndTags() {
        for (String form : List.of("%d", "%012d", "order-%d-with-a-long-and-constant-end")) {
            int[] shards = new int[256];
            Set<Integer> tags = new HashSet<>();
            for (int number = 0; number < 100_000; number++) {
                byte[] key = String.format(Locale.ROOT, form, number).getBytes(UTF_8);
                long hash = KeyHash.mix(KeyHash.of(key, 0, key.length), 0);
                shards[(int) hash & 255]++;
                tags.add(IndexEntry.tagOf(hash));
            }
            assertThat(Arrays.stream(shards)).allMatch(count -> count > 200 && count < 600);
            assertThat(tags.size()).isGreaterThan(99_000);
        }
    }
}
