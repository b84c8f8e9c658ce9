export default function Cart({order}) {
  const pay = () => {
    console.log(order.total);
  };
  return (
    <main>
      <h1>Your cart</h1>
      <button className="pay" onClick={pay} style={{background: "#00ff00", border: 0, padding: "20px 60px"}}>Pay now</button>
      <p><input type="date" defaultValue="2024-02-14" /> <input type="color" /></p>
    </main>
  );
}
