//! Going back: to the line before, and to the last write.

use crate::stacks::stopping;
use crate::student::{Page, program};

const LOOPS: &str = "public class Main {
    static class Node { int v; }
    public static void main(String[] args) {
        Node[] nodes = new Node[100_000];
        for (int i = 0; i < nodes.length; i++) {
            nodes[i] = new Node();
        }
        nodes[70_000] = null;
        long sum = 0;
        for (int i = 0; i < nodes.length; i++) {
            Node n = nodes[i];
            sum += n.v + 1;
        }
    }
}";

impl Page {
    fn back_to(&self, line: u32) {
        self.press("#step-back");
        assert!(self.place().ends_with(&format!(" line {line}")), "{} is not line {line}", self.place());
    }

    fn to_last_write(&self, row: &str) {
        self.press(&format!("{row} .last-write"));
    }
}

pub fn goes_back_through_compiled_loops(page: &Page) {
    page.begin(&program(LOOPS), "Line");
    page.press_run();
    assert!(page.finish().contains("NullPointerException"));
    for (line, i, sum) in
        [(12, 70_000, 70_000), (11, 70_000, 70_000), (10, 69_999, 70_000), (12, 69_999, 69_999)]
    {
        page.back_to(line);
        assert_eq!([page.local("i"), page.local("sum")], [i, sum].map(|value| value.to_string()));
    }
    page.to_last_write("[data-name='sum']");
    assert_eq!([page.place(), page.local("i")], ["Main.main(String[]) line 12", "69998"]);
    page.to_last_write("[data-name='nodes']");
    assert_eq!(page.place(), "Main.main(String[]) line 4");
}

#[test]
fn back_goes_to_the_line_before_in_compiled_code() {
    Page::shared(goes_back_through_compiled_loops);
}

#[test]
fn back_works_at_a_prompt_and_after_a_stack_overflow() {
    let source = r#"void main() {
        int total = 0;
        while (total < 9) {
            total += Integer.parseInt(IO.readln("n? "));
            IO.println("total " + total);
        }
        down(0);
    }
    int down(int n) {
        return down(n + 1) + 1;
    }"#;
    Page::shared(|page| {
        page.begin(&program(source), "Line");
        page.press_run();
        page.type_into("#input", "5\n");
        page.wait_for("#output", "total 5\nn? ");
        page.wait_for("#status", "Waiting for input");
        for line in [4, 3, 5] {
            page.back_to(line);
        }
        assert_eq!([page.local("total"), page.text("#output")], ["5", "n? 5\n"]);

        page.click("#continue");
        page.type_into("#input", "4\n");
        assert!(page.finish().contains("StackOverflowError"));
        page.back_to(10);
        let deepest: u32 = page.local("n").parse().unwrap();
        page.back_to(10);
        assert!(deepest > 1000 && page.local("n") == (deepest - 1).to_string(), "{deepest}");
    });
}

#[test]
fn the_last_write_to_a_field_or_an_element_is_found_across_collections() {
    let source = "public class Main {
        static class Box { int size; }
        static int rounds;
        static Object garbage;
        public static void main(String[] args) {
            Box box = new Box();
            int[] cells = new int[4];
            for (int i = 0; i < 300_000; i++) {
                if (i % 50_000 == 7) box.size = i;
                if (i % 70_000 == 9) cells[2] = i;
                garbage = new int[64];
                rounds = 1;
            }
            System.gc();
            java.util.Arrays.fill(cells, 3, 4, 5);
            System.out.print(box.size + cells[2]); // stop
        }
    }";
    Page::shared(|page| {
        page.begin(&stopping(source), "Line");
        page.press("#run");
        for (row, line, i) in
            [("size", 9, "250007"), ("2", 10, "280009"), ("rounds", 12, "299999"), ("3", 15, "")]
        {
            page.show_view("Objects");
            page.click(&format!(".box [data-name='{row}'] .last-write"));
            page.wait_for("#cause", "last write");
            page.show_view("Stacks");
            assert_eq!(
                [page.place(), page.local("i")],
                [format!("Main.main(String[]) line {line}"), i.into()]
            );
            page.press("#continue");
        }
    });
}

#[test]
fn a_slow_search_can_be_cancelled_and_an_edit_marks_the_run_as_older() {
    let source = "void main() {
        long sum = 1;
        for (long end = System.nanoTime() + 500_000_000; System.nanoTime() < end; )
            for (int i = 0; i < 100_000; i++) sum = sum * 31 + i;
        if (sum == 0)
            IO.print(0);
    }";
    Page::shared(|page| {
        page.open(&program(source));
        page.show_view("Compilation");
        page.press("#step-into");
        assert_eq!(page.text("#view-tabs [aria-selected=true]"), "Stacks");
        page.click("#continue");
        page.finish();
        page.press("#step-back");
        let here = page.place();
        page.toggle_breakpoint(6);
        page.choose("#run-to", "last-breakpoint");
        page.click("#cancel-move");
        page.wait_until("the search to end", || page.count("#seeking") == 0);
        page.press("#step-back");
        page.press("#step-into");
        assert_eq!(page.place(), here);

        page.type_into("#source .cm-content", "// new\n");
        page.wait_for("#older-source", "before your edit");
        assert_eq!(page.count("#source .is-current"), 0);
    });
}
