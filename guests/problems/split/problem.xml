<?xml version="1.0" encoding="utf-8"?>
<!-- Write N as a sum of two positive numbers. A Polygon package, with named files, groups and points. -->
<problem short-name="split">
    <judging input-file="split.in" output-file="split.out">
        <testset name="tests">
            <time-limit>1000</time-limit>
            <memory-limit>67108864</memory-limit>
            <test-count>3</test-count>
            <input-path-pattern>tests/%02d</input-path-pattern>
            <answer-path-pattern>tests/%02d.a</answer-path-pattern>
            <tests>
                <test group="even" points="20"/>
                <test group="odd" points="40"/>
                <test group="odd" points="40"/>
            </tests>
            <groups>
                <group name="even" points-policy="each-test"/>
                <group name="odd" points="80" points-policy="complete-group">
                    <dependencies>
                        <dependency group="even"/>
                    </dependencies>
                </group>
            </groups>
        </testset>
    </judging>
    <assets>
        <checker type="testlib">
            <source path="files/check.c" type="c.gcc"/>
        </checker>
        <solutions>
            <solution tag="main">
                <source path="solutions/one.c" type="c.gcc"/>
            </solution>
            <solution tag="wrong-answer">
                <source path="solutions/halves.c" type="c.gcc"/>
            </solution>
        </solutions>
    </assets>
</problem>
