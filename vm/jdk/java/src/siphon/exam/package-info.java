/// What the tests of the course's exercises are written with. [siphon.exam.Exam] is the place to start.
///
/// It works only in a VM that the course's tool or the page has started for a test.
package siphon.exam;
