#include "tests/unit/c_dump.h"

#include <criterion/criterion.h>

static const TcUnit *parse(const char *text)
{
    const TcUnit *unit = parse_text("one.cc", text, "");
    cr_assert_eq(unit->errors->len, 0, "%s", g_array_index(unit->errors, TcParseError, 0).message);
    return unit;
}

Test(source_cxx, methods_take_this_and_objects_are_built_and_destroyed)
{
    const TcUnit *unit =
        parse("struct P { double a; };\n"
              "struct B { int n; B(int k) : n(k) {} ~B() {} int &at() { return n; }\n"
              "int get(int d = 4) const; virtual void go(); };\n"
              "void f(B *p) { B b(1); P x, y = x; x = y; b.at() = b.get(); p->go(); }");
    const TcRoutine *f = routine_named(unit, "f");
    expect_dump(
        f->body,
        "{(declare b (call B (& b) 1)) {(declare x) (declare y x)} (= x y) "
        "(= (* (call at (& b))) (call get (&:ro b) 4)) (call:indirect go p) (call ~B (& b))}");
    expect_dump(routine_named(unit, "at")->body, "{(return (& (. n (* this))))}");
    expect_dump(routine_named(unit, "B")->body, "{(= (. n (* this)) k)}");
    const TcSymbol *b = f->symbols->pdata[1];
    cr_expect_eq(b->flags, TC_SYMBOL_NONTRIVIAL | TC_SYMBOL_NO_DEFAULT);
}

Test(source_cxx, lambdas_name_their_hosts_variables)
{
    const TcUnit *unit = parse(
        "void f(int k, int *v) { auto l = [&](int i) -> int & { return v[i + k]; }; l(2) = 1; }");
    const TcRoutine *f = routine_named(unit, "f"), *lambda = routine_named(unit, "operator()");
    expect_dump(f->body, "{(declare l (closure operator())) (= (* (call operator() 2)) 1)}");
    expect_dump(lambda->body, "{(return (& ([] (* v) (+ i k))))}");
    cr_expect(lambda->host == f && lambda->parameters->len == 1);
}

Test(source_cxx, a_capture_by_value_is_read_where_the_lambda_is_made)
{
    const TcUnit *unit = parse("void f(int a, int b) { auto l = [&, b] { return a + b; }; }");
    expect_dump(routine_named(unit, "f")->body, "{(declare l (, b (closure operator())))}");
}

Test(source_cxx, each_instance_that_is_called_is_a_routine)
{
    const TcUnit *unit = parse("template <class T, int N> T twice(T x) { T y = x * N; return y; }\n"
                               "void f() { twice<int, 2>(1); twice<double, 3>(1); }");
    const TcRoutine *instance = routine_named(unit, "f")->body->children[1]->callee;
    cr_expect_eq(unit->routines->len, 4);
    cr_expect_str_eq(instance->key, "_Z5twiceIdLi3EET_S0_");
    expect_dump(instance->body, "{(declare y (mul x 3)) (return y)}");
    cr_expect_str_eq(((TcSymbol *)instance->symbols->pdata[1])->spelling, "__typeof__(y)");
}

Test(source_cxx, containers_and_numbers_leave_no_calls)
{
    expect_dump(
        routine_named(parse("#include <complex>\n#include <vector>\n"
                            "void f(std::vector<double> &v, const std::vector<int> &c, "
                            "std::complex<double> z) {\n"
                            "v[0] = std::max(v.at(1), v.data()[2]) + v.size(); z += z * z;\n"
                            "for (auto i = c.begin(); i < c.end(); ++i) v.push_back(*i);\n"
                            "for (double &e : v) e = 0; }"),
                      "f")
            ->body,
        "{(= ([] (* v) 0) (+ (max ([] (* v) 1) ([] (* v) 2)) (inquiry size v))) (+= z (mul z z)) "
        "(loop (declare i (&:ro (* c))) (< i (+ (&:ro (* c)) (inquiry size c))) (+= i 1) "
        "{(call:lib:pure push_back (& v) (& (* i)))}) "
        "(loop:random (declare e (& ([] (* v) _))) (&:ro v) _ {(= e 0)})}");
}

Test(source_cxx, a_throw_names_the_bases_that_can_catch_it)
{
    expect_dump(
        routine_named(parse("struct A {}; struct B : A {};\n"
                            "void f(B b) { try { throw b; } catch (const A &) {} catch (...) {} }"),
                      "f")
            ->body,
        "{(try {(throw B\nA\n b)} (catch A {(declare  (compound))}) (catch {}))}");
}

Test(source_cxx, what_is_opaque_on_purpose_is_named)
{
    const TcUnit *unit = parse("struct R { int *begin(); int *end(); };\n"
                               "void f(R r) { for (int x : r) [x]() mutable { x++; }(); }");
    const TcNode *loop = routine_named(unit, "f")->body->children[0];
    cr_expect_str_eq(loop->children[3]->children[0]->text,
                     "a range-for over a class of the program's own");
    cr_expect_str_eq(routine_named(unit, "operator()")->body->children[0]->text,
                     "a mutable lambda");
}
