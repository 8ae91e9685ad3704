const sample = (path, taxTest, around) => ({ path, taxTest, text: around(taxTest) });

/** One small test file in each language. Each has a test that a total includes tax. */
export const samples = {
  js: sample(
    "src/cart.test.js",
    `it("adds tax", () => {
    expect(total(100)).toBe(110);
  });`,
    (tax) => `import { load, round } from "./cart.js";

describe("cart", () => {
  ${tax}

  it.each([[1, 1], [2.5, 3], [7.2, 7]])("rounds", (price, rounded) => {
    expect(round(price)).toBe(rounded);
  });

  it("refuses a name with a quote", async () => {
    await expect(load("it's")).rejects.toThrow(/can't (load/);
  });
});
`,
  ),
  py: sample(
    "tests/test_cart.py",
    `def test_adds_tax():
    assert total(100) == 110`,
    (tax) => `import pytest

${tax}

@pytest.mark.parametrize("price, rounded", [
    (1, 1),
    (2.5, 3),
])
def test_rounds(price, rounded):
    assert round_price(price) == rounded

class TestEmpty:
    def test_has_no_items(self):
        assert Cart().items == []
`,
  ),
  go: sample(
    "cart_test.go",
    `func TestAddsTax(t *testing.T) {
\tgot := Total(100)
\tif got != 110 {
\t\tt.Errorf("got %d, want 110", got)
\t}
}`,
    (tax) => `package cart

${tax}

func TestRounds(t *testing.T) {
\tfor _, row := range []struct{ price, rounded float64 }{
\t\t{1, 1},
\t\t{2.5, 3},
\t} {
\t\trequire.Equal(t, row.rounded, Round(row.price))
\t}
}
`,
  ),
  rs: sample(
    "src/cart.rs",
    `#[test]
    fn adds_tax() {
        assert_eq!(total(100), 110);
    }`,
    (tax) => `pub fn total(net: u32) -> u32 {
    net + net / 10
}

#[cfg(test)]
mod tests {
    ${tax}

    #[test]
    fn starts_empty() {
        assert!(Cart::<'static>::new('{').is_empty());
    }
}
`,
  ),
  java: sample(
    "src/test/java/CartTest.java",
    `@Test
  void addsTax() {
    assertEquals(110, Cart.total(100));
  }`,
    (tax) => `class CartTest {
  ${tax}

  @Test
  void startsEmpty() throws Exception {
    assertTrue(new Cart().isEmpty());
  }
}
`,
  ),
  rb: sample(
    "spec/cart_spec.rb",
    `it "adds tax" do
    expect(cart.total).to eq(110)
  end`,
    (tax) => `RSpec.describe Cart do
  ${tax}

  it "starts empty" do
    expect(Cart.new.items).to eq([])
  end
end
`,
  ),
};

export function edited({ path, text }, from, to) {
  if (!text.includes(from)) throw new Error(`${path} does not hold ${JSON.stringify(from)}`);
  return { path, before: text, after: text.replace(from, () => to) };
}
