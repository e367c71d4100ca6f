//! What a breakpoint's condition can read. Its syntax and its operators are tested in `siphon-inspect`.

use siphon_project::Condition;

use crate::stacks::stopping;
use crate::student::Page;

/// javac is the oracle: the program prints each of these, and each must be true.
const TRUE: [&str; 10] = [
    "n == 500_000 && big + 1L > 0xFF && half * 1e3 == 500 && letter == 'c' && !done",
    "depth == 2 && this.depth == 2 && width == 7 && Main.this.width == 7 && captured == 11",
    "total == 3 && Main.total == 3 && Lazy.LIMIT == 9 && java.lang.Integer.MAX_VALUE > Short.MAX_VALUE",
    "suit == Suit.HEARTS && suit != Main.Suit.CLUBS && suit.ordinal() == 1 && suit.equals(Suit.HEARTS)",
    "grid[1][grid.length - 2] == 3 && nothing == null && (nothing != null && nothing.length > 0 || true)",
    "boxed == 1000 && boxed + 1 > 1000 && boxed != other && boxed.equals(other) && !boxed.equals(1000L)",
    "name.equals(\"Zoë€\") && name.length() == 4 && !name.isEmpty() && name.charAt(3) == '€'",
    "name == \"Zoë€\" && copy != \"Zoë€\" && \"Zoë€\".equals(copy) && copy.startsWith(\"Zo\")",
    "point.x() == 1 && point.y == 2 && list.size() == 2 && list.get(1) == 5 && !map.isEmpty()",
    "hider.mark == 'b' && ((byte) 200 < 0) && map.size() == 1",
];

const FAULTY: [(&str, &str); 6] = [
    ("nothing.length > 0", "nothing is null."),
    ("grid[2][0] == 1", "Index 2 is out of bounds for length 2."),
    ("missing > 0", "There is no variable missing here."),
    ("point.hashCode() == 0", "cannot call hashCode"),
    ("n + 1", "n + 1 is of type int, not boolean."),
    ("name > 1", "name is of type java.lang.String"),
];

#[test]
fn a_condition_means_what_it_does_in_java() {
    let checks = TRUE.map(|text| format!("IO.print({text}); // stop\n")).concat();
    let pauses = "IO.print(\"\"); // stop\n".repeat(FAULTY.len() + 1);
    let source = format!(
        "import java.util.*;
        public class Main {{
            enum Suit {{ CLUBS, HEARTS }}
            record Point(int x, int y) {{}}
            static class Lazy {{ static final int LIMIT = 9; static int other = 1; }}
            static class Base {{ char mark = 'b'; }}
            static class Hider extends Base {{ char mark = 'h'; }}
            static int total = 3;
            int width = 7;
            void main() {{
                int captured = width + 4;
                Object loaded = Lazy.class;
                new Object() {{
                    int depth = 2;
                    void look(int n, long big, double half, char letter, boolean done, int[] nothing) {{
                        Suit suit = Suit.HEARTS;
                        int[][] grid = {{{{1, 2}}, {{3, 4}}}};
                        Integer boxed = 1000, other = 1000;
                        String name = \"Zoë€\", copy = new String(name);
                        var point = new Point(1, 2);
                        var list = new LinkedList<>(List.of(4, 5));
                        var map = Map.of(1, 2);
                        Base hider = new Hider();
                        {checks}{pauses}
                    }}
                }}.look(500_000, 255, 0.5, 'c', false, null);
            }}
        }}"
    );
    let mut project = stopping(&source);
    // Only those stop that cannot be answered, and the last.
    let never = TRUE.map(|text| format!("!({text})"));
    let expressions = never.into_iter().chain(FAULTY.map(|(text, _)| text.into())).chain([TRUE[0].into()]);
    let conditions = expressions.map(|expression| Condition { expression, hit_count: 0 });
    project.conditions = project.breakpoints.iter().cloned().zip(conditions).collect();
    Page::shared(|page| {
        page.begin(&project, "Line");
        page.press("#run");
        for (_, fault) in FAULTY {
            assert!(page.text("#cause").contains(fault), "{}", page.text("#cause"));
            page.press("#continue");
        }
        assert_eq!(page.text("#cause"), "At a breakpoint.");
        assert_eq!(page.text("#output"), "true".repeat(TRUE.len()));
    });
}
